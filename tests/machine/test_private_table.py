"""The table file may hold a webhook's secret, so only the services' user can read it."""

from machine.pi import DATA, PINS, ready_table

TABLE = ready_table("one-pi").replace("tower-1 ", "turret ")


def test_nobody_else_can_read_it_or_its_copies_and_the_parents_commands_still_work(machine):
    machine.use_table(TABLE)
    machine.run_as_parent("EDITOR='sed -i s/turret/spire/' battlekeep-setup table")

    assert "turret" in machine.run(f"cat {DATA}/table.toml.old")
    assert machine.run(f"find {DATA} -type f -perm /077") == ""
    assert "spire" in machine.run_as_parent("battlekeep check")
    assert "turret" in machine.run_as_parent(f"cd {DATA} && battlekeep check --table=table.toml.old")
    assert "turret" in machine.run_as_parent("battlekeep check mine.toml")
    machine.write("/home/parent/trace.csv", f"seconds,pin,level\n0,{PINS['tower-1']},0\n1,{PINS['tower-1']},1\n")
    assert '"input": "spire"' in machine.run_as_parent("battlekeep detect trace.csv --node castle")
    assert machine.run("find /tmp /var/tmp -name table.toml") == ""
