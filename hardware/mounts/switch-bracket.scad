// Holds an Omron D2F lever switch under the part of a target that flies. Millimetres.
// Print it as it stands, with no supports. Take A and B with a ruler: the values here are placeholders.

/* [Measure these] */
// A: with the target set, from the surface that the bracket will stand on up to the underside of the part that flies
gap = 22;
// B: how much flat surface there is for the bracket's foot, behind the switch
room = 12;

/* [Hidden] */
show = "part";
$fn = 24;

// From the D2F's data sheet. Heights are from the centres of its two holes.
body = [12.8, 5.8, 6.5];
holes_apart = 6.5;
body_below = 1.5;
terminals_below = 5;
clicks_at = 6.8;
click_tolerance = 1.5;
overtravel = 0.5;

wall = 2.4;
foot = 1.6;
width = 16;
screw = 2.2;
holes_z = gap - clicks_at + overtravel;
top = holes_z + click_tolerance + screw / 2 + 1.4;

assert(holes_z - click_tolerance >= terminals_below, "The switch needs a gap of 13 mm. Glue it on its side instead.");
assert(room >= 6, "The foot needs 6 mm of room.");

module part() {
    difference() {
        union() {
            translate([-width / 2, 0, 0]) cube([width, wall, top]);
            translate([-width / 2, 0, 0]) cube([width, room, foot]);
            for (x = [-width / 2, width / 2 - 1.6])
                translate([x, 0, 0]) hull() {
                    cube([1.6, room, foot]);
                    cube([1.6, wall, top]);
                }
        }
        // Slots, because the height at which a switch clicks varies from one to the next.
        for (side = [-1, 1])
            hull() for (z = [-click_tolerance, click_tolerance])
                translate([side * holes_apart / 2, -1, holes_z + z]) rotate([-90, 0, 0])
                    cylinder(d = screw, h = wall + 1.01);
    }
}

// The rest is for the picture, in which the switch is drawn pulled away from its slots.
away = 12;

module switch() {
    translate([0, -body.y - 0.05, holes_z]) {
        difference() {
            translate([-body.x / 2, 0, -body_below]) cube(body);
            for (side = [-1, 1])
                translate([side * holes_apart / 2, -1, 0]) rotate([-90, 0, 0]) cylinder(d = 2, h = body.y + 2);
        }
        for (x = [-5.08, 0, 5.08]) translate([x - 0.6, 2.7, -terminals_below]) cube([1.2, 0.4, 4]);
        mirror([1, 0, 0]) translate([-5.6, 1.4, 4.9]) rotate([0, -5, 0]) cube([12.8, 3, 0.3]);
    }
}

if (show == "part" || show == "body") part();
if (show == "electronics") translate([0, -away, 0]) switch();
if (show == "playset") {
    translate([-24, -away - 6, gap]) cube([19, 6, 2]);
    translate([-24, -away - 6, -1]) cube([36, away + room + 9, 1]);
}
if (show == "clash") intersection() { part(); switch(); }

echo(measure = ["A: gap", [-24, -away - 6, 0], [-24, -away - 6, gap]]);
echo(measure = ["B: room", [width / 2 + 2, 0, 0], [width / 2 + 2, room, 0]]);
echo(note = ["The part that flies, when set", [-14, -away - 3, gap + 2]]);
echo(note = ["Lever, held down", [0, -away - 3, holes_z + 5.7]]);
echo(note = ["Slots for two M2 × 12 screws", [holes_apart / 2, 0, holes_z]]);
echo(note = ["Wires to COM and NO", [0, -away - 3.2, holes_z - 4.5]]);
echo(note = ["Tape under the foot", [width / 2, room * 0.8, 0.8]]);
