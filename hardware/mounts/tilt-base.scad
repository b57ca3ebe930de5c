// A walker's base: three ball tilt switches, 120 degrees apart and each leaning 45, under a cap. Millimetres.
// Print both pieces as they lie, with no supports. Take A, B and C with a ruler: the values here are placeholders.

/* [Measure these] */
// A: across the figure's own foot, at its widest
foot = 20;
// B: across one space of the path
space = 32;
// C: the length of a tilt switch's can, without its leads
can_length = 12;

/* [If your switches are not SW-520D] */
can_diameter = 5.2;

/* [Hidden] */
show = "part";
$fn = 48;

lean = 45;
wall = 1.2;
floor_height = 1.6;
fit = 0.2;
lead_room = 2;
// The cans lean around the centre like a pinwheel, which makes a narrower base than leaning outwards.
orbit = can_diameter + 0.8;
reach = (can_length + can_diameter) / 2 * sin(lean);
centre_z = floor_height + lead_room + reach;
needed = norm([orbit + can_diameter / 2, can_length / 2 * sin(lean)]) + 1;
// No wider than it must be: a wide base is hard to knock over.
radius = max(needed + wall, foot / 2);
height = centre_z + reach + 0.6 + wall;

assert(2 * radius <= space, str("The base is ", 2 * radius, " mm wide, more than a space. Use shorter switches."));

module at_each_can() {
    for (turn = [0, 120, 240]) rotate(turn) translate([orbit, 0, centre_z]) rotate([-lean, 0, 0]) children();
}

module cradles() {
    cylinder(r = radius - wall - fit, h = floor_height);
    difference() {
        for (turn = [0, 120, 240]) rotate(turn) hull() {
            translate([orbit, 0, centre_z]) rotate([-lean, 0, 0])
                translate([-2.2, 1, -can_length / 2]) cube([4.4, can_diameter / 2, can_length * 0.6]);
            translate([orbit - 2.2, -3, 0]) cube([4.4, 6, floor_height]);
        }
        at_each_can() cylinder(d = can_diameter + fit, h = can_length + 6, center = true);
    }
}

module cap() {
    difference() {
        cylinder(r = radius, h = height);
        translate([0, 0, -1]) cylinder(r = radius - wall, h = height - wall + 1);
        translate([-1.25, -radius - 1, -1]) cube([2.5, wall + 2, floor_height + 2.5]);
    }
}

module part() {
    cradles();
    translate([2 * radius + 4, 0, height]) rotate([180, 0, 0]) cap();
}

// The rest is for the picture, in which the cap is drawn lifted off the cradles.
lift = height + 7;

module cans() {
    at_each_can() {
        cylinder(d = can_diameter, h = can_length, center = true);
        for (x = [-1, 1]) translate([x, 0, -can_length / 2 - 2.5]) cylinder(d = 0.6, h = 3, $fn = 8);
    }
}

module figure() {
    cylinder(d = foot, h = 1.5);
    cylinder(d1 = 9, d2 = 5, h = 17);
    translate([0, 0, 20]) sphere(d = 8, $fn = 24);
}

if (show == "part") part();
if (show == "body") { cradles(); translate([0, 0, lift]) cap(); }
if (show == "electronics") cans();
if (show == "playset") {
    translate([0, 0, lift + height]) figure();
    translate([-space / 2, -space / 2, -1]) cube([space, space, 1]);
}
if (show == "clash") intersection() { union() { cradles(); cap(); } cans(); }

function on_can(turn, p) = let (y = p.y * cos(lean) + p.z * sin(lean), x = orbit + p.x)
    [x * cos(turn) - y * sin(turn), x * sin(turn) + y * cos(turn), centre_z + p.z * cos(lean) - p.y * sin(lean)];

echo(measure = ["A: foot", [-foot / 2, 0, lift + height + 1.5], [foot / 2, 0, lift + height + 1.5]]);
echo(measure = ["B: space", [-space / 2, -space / 2 - 3, -1], [space / 2, -space / 2 - 3, -1]]);
echo(measure = ["C: can_length", on_can(240, [3, -3, -can_length / 2]), on_can(240, [3, -3, can_length / 2])]);
echo(note = ["Any walker, fixed with putty", [0, 0, lift + height + 20]]);
echo(note = ["The cap, glued on last", [radius * 0.8, -radius * 0.6, lift + height / 2]]);
echo(note = ["Notch for the two wires", [0, -radius, lift + 3]]);
echo(note = ["Three cans, leads down", on_can(0, [0, -2, 0])]);
echo(note = ["A space of the path", [space * 0.45, 0, 0]]);
