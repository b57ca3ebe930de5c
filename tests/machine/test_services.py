"""The installed units, in their sandboxes."""

import pytest


@pytest.mark.parametrize("part", ["broker", "hub", "node"])
def test_a_service_starts_at_the_first_try_with_no_privileges(machine, part):
    said = machine.run(f"""
        systemctl show --property ActiveState,NRestarts,User battlekeep-{part}
        cat /proc/$(systemctl show --value --property MainPID battlekeep-{part})/status
    """)

    wanted = {"ActiveState=active", "NRestarts=0", "User=battlekeep", "NoNewPrivs:\t1", "Seccomp:\t2"}
    assert wanted | {"CapBnd:\t0000000000000000"} <= set(said.splitlines())


def test_the_node_uses_apts_lgpio_on_the_headers_chip_and_debians_mosquitto_is_off(machine):
    assert "lgpio on gpiochip1 (pinctrl-bcm2835)" in machine.run("journalctl --boot --unit battlekeep-node")
    assert "/lgpio.py" in machine.run("dpkg-query --listfiles python3-lgpio")
    machine.run("systemctl is-active mosquitto", status=3)


def test_the_installed_libraries_have_the_versions_in_the_constraints(machine):
    folders = machine.run("cd /opt/battlekeep/current/venv/lib/*/site-packages && ls -d *.dist-info").lower().split()
    lines = machine.run("cat /opt/battlekeep/current/constraints.txt").splitlines()

    allowed = {line.split()[0].replace("-", "_").replace("==", "-") + ".dist-info" for line in lines}
    assert {folder.split("-")[0] for folder in set(folders) - allowed} == {"battlekeep", "pip", "setuptools"}


def test_the_nodes_sandbox_allows_the_i2c_bus_and_shuts_out_the_rest(machine):
    machine.run("""
        sed 's|^ExecStart=.*|ExecStart=/opt/battlekeep/current/venv/bin/python /opt/machine/probe.py|
             s|/battlekeep-node$|/battlekeep-probe|; s|^RuntimeDirectory=.*|RuntimeDirectory=battlekeep-probe|' \\
            /etc/systemd/system/battlekeep-node.service >/run/systemd/system/battlekeep-probe.service
        trap 'systemctl stop battlekeep-probe' EXIT
        systemctl start battlekeep-probe
    """)
