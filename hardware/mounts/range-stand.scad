// Holds a VL53L0X board so that it looks along a row of targets. Millimetres.
// Print it as it stands, with no supports. Take A, B and C with a ruler: the values here are placeholders.

/* [Measure these] */
// A: from the table up to where a hand passes when it sets a figure on its target
beam_height = 50;
// B: from the stand to the far end of the row, which is also the input's near_mm
row_length = 250;
// C: between the centres of the board's screw holes, across and down (these are for Adafruit's 3317)
holes = [20.3, 12.7];

/* [Hidden] */
show = "part";
$fn = 24;

half_cone = 12.5;
// Tipped up just enough that the cone misses the table for the whole row.
tip = max(0, half_cone - atan(beam_height / row_length));
wall = 3;
foot = [holes.x + 16, max(30, beam_height * 0.6), 2.4];
plate = [holes.x + 7, holes.y + 7];
spacer = 2;

assert(beam_height >= plate.y / 2 + foot.z + 2, "The board does not fit so low. Raise beam_height.");

// The sensor looks along -y.
module at_board() translate([0, 0, beam_height]) rotate([90 - tip, 0, 0]) children();
module at_holes() for (x = [-1, 1], y = [-1, 1]) translate([x * holes.x / 2, y * holes.y / 2, 0]) children();
module plate(width) at_board() translate([-width / 2, -plate.y / 2, -wall]) cube([width, plate.y, wall]);

module part() {
    difference() {
        union() {
            translate([-foot.x / 2, -foot.y / 3, 0]) cube(foot);
            hull() {
                plate(plate.x);
                translate([-plate.x / 2, 0, 0]) cube([plate.x, wall, foot.z]);
            }
            hull() {
                plate(wall);
                translate([-wall / 2, 0, 0]) cube([wall, foot.y * 2 / 3, foot.z]);
            }
            // Spacers keep the board's solder joints off the plate.
            at_board() at_holes() translate([0, 0, -1]) cylinder(d1 = 6.4, d2 = 4, h = spacer + 1);
        }
        at_board() at_holes() cylinder(d = 2.2, h = 20, center = true);
    }
}

// The rest is for the picture, in which the board is drawn pulled away from its spacers.
away = 22;

module board(out) at_board() translate([0, 0, spacer + 0.05 + out]) {
    difference() {
        translate([-holes.x / 2 - 2.5, -holes.y / 2 - 2.5, 0]) cube([holes.x + 5, holes.y + 5, 1.6]);
        at_holes() cylinder(d = 2.5, h = 9, center = true);
    }
    translate([-2.2, -1.2, 1]) cube([4.4, 2.4, 1.6]);
    for (x = [-holes.x / 2 - 2.5, holes.x / 2 - 1.8]) translate([x, -3, 1]) cube([4.3, 6, 3.5]);
}

if (show == "part" || show == "body") part();
if (show == "electronics") board(away);
if (show == "playset") translate([-10, -80, 0]) cube([20, 20, beam_height * 0.4]);
if (show == "clash") intersection() { part(); board(0); }

echo(measure = ["A: beam_height", [foot.x / 2 + 4, foot.y * 2 / 3, 0], [foot.x / 2 + 4, foot.y * 2 / 3, beam_height]]);
echo(measure = ["B: row_length", [foot.x / 2 + 4, -80, 0], [foot.x / 2 + 4, 0, 0]]);
echo(measure = ["C: holes", [-holes.x / 2, 0, beam_height + 13], [holes.x / 2, 0, beam_height + 13]]);
echo(note = ["The sensor looks along the row", [0, -away - 4.6, beam_height]]);
echo(note = ["The row's far end (not to scale)", [10, -70, beam_height * 0.3]]);
echo(note = ["Four M2 × 12 screws", [holes.x / 2, -spacer, beam_height + holes.y / 2]]);
echo(note = ["Tape under the foot", [foot.x / 2, 8, 1]]);
