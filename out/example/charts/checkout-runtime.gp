# Redraw with: gnuplot checkout-runtime.gp
# For another of svg, png and pdf: gnuplot -e "format='pdf'" checkout-runtime.gp
# It reads the CSV beside it, whose columns 3 to 6 are x, y, low and high.
# "every ::A::B" picks the rows from A to B, where the header is row 0.
reset
set encoding utf8
if (!exists('format')) { format = 'svg' }
name = "checkout-runtime"
folder = strlen(ARG0) - strlen(name) - 3
if (ARG0[folder:] eq '/' . name . '.gp') { cd ARG0[:folder] }
data = './' . name . '.csv'
set datafile separator comma; set datafile commentschars ''

W = 960.0; H = 404.0 # The layout's size, in pixels.
width = W / 96; height = H / 96 # In inches.
dpi = 192; pen = 1 # A PNG's resolution, and the weight of the series' lines.
zoom = width * 96 / W
if (format eq 'png') {
    k = zoom * dpi / 96
    set terminal pngcairo size int(width*dpi + 0.5), int(height*dpi + 0.5) font 'Arial,11' fontscale 0.75*k linewidth k noenhanced background 'white'; dot = 1.3*k
} else { if (format eq 'pdf') {
    set terminal pdfcairo size int(width*72 + 0.5)/72.0 + 1e-6, int(height*72 + 0.5)/72.0 + 1e-6 font 'Arial,11' fontscale 0.5625*zoom linewidth 1.5*zoom noenhanced background 'white'; dot = zoom
} else {
    # A marker's outline is as thick as its size is large against this font.
    set terminal svg size int(width*96 + 0.5), int(height*96 + 0.5) font 'Arial,6' fontscale zoom linewidth zoom noenhanced background 'white'
    dot = 1.83*zoom; set xtics offset 0, -0.1
} }
dot = 1 * dot # The size of the markers.
set output './' . name . '.' . format

colour1 = '#D55E00' # "range"
colour2 = '#5E3A9E' # "roundrobin"
colour3 = '#56B4E9' # "cooperative-sticky"
colour4 = '#009E73' # "uniform"

X(x) = x / W; Y(y) = 1 - y / H # Pixels from the top left.
nth(list) = real(word(list, int(column(0)) + 1)) # A number for each row.
marked(mask) = mask[int(column(0)) + 1:int(column(0)) + 1] eq 'x' # A letter for each row.
atleast(floor, y) = y > floor ? y : floor
unset key
set border 1 back lc rgb '#9AA5B1'
set tics nomirror out scale 0.4 font 'Arial,11' tc rgb '#5B6673'
set style line 1 lc rgb '#E7EAEE' lw 1 dt solid
set pointintervalbox 0 # Or gnuplot 6 cuts a hole where a whisker meets a bar.
set multiplot

# The title, the legend and the axes' labels
set label "Assignor runtime: checkout" at screen X(16.0), Y(23.6) left font 'Arial Bold,17' tc rgb '#1F2933' front
set label "3 topics of 24, 24 and 96 partitions. Median over 10 seeds; bands: 5th to 95th percentile." at screen X(16.0), Y(44.8) left font 'Arial,12' tc rgb '#5B6673' front
set arrow from screen X(16.0), Y(68.2) to screen X(50.0), Y(68.2) nohead lc rgb colour1 lw 2*pen dt solid
set label '' at screen X(33.0), Y(68.2) point lc rgb colour1 lw 1.4 pt 5 ps 0.72*dot front
set label "range" at screen X(55.0), Y(68.2) left font 'Arial,12' tc rgb '#1F2933' front
set arrow from screen X(103.8), Y(68.2) to screen X(137.8), Y(68.2) nohead lc rgb colour2 lw 2*pen dt solid
set label '' at screen X(120.8), Y(68.2) point lc rgb colour2 lw 1.4 pt 9 ps 0.90*dot front
set label "roundrobin" at screen X(142.8), Y(68.2) left font 'Arial,12' tc rgb '#1F2933' front
set arrow from screen X(222.9), Y(68.2) to screen X(256.9), Y(68.2) nohead lc rgb colour3 lw 2*pen dt solid
set label '' at screen X(239.9), Y(68.2) point lc rgb colour3 lw 1.4 pt 13 ps 0.72*dot front
set label "cooperative-sticky" at screen X(261.9), Y(68.2) left font 'Arial,12' tc rgb '#1F2933' front
set arrow from screen X(388.1), Y(68.2) to screen X(422.1), Y(68.2) nohead lc rgb colour4 lw 2*pen dt solid
set label '' at screen X(405.1), Y(68.2) point lc rgb colour4 lw 1.4 pt 11 ps 0.90*dot front
set label "uniform" at screen X(427.1), Y(68.2) left font 'Arial,12' tc rgb '#1F2933' front
set label "consumers before the event, log scale" at screen X(226.3), Y(384.8) center font 'Arial,12' tc rgb '#5B6673' front
set label "time per assignment, log scale" at screen X(22.0), Y(233.2) center font 'Arial,12' tc rgb '#5B6673' rotate by 90 front
set label "consumers before the event, log scale" at screen X(682.8), Y(384.8) center font 'Arial,12' tc rgb '#5B6673' front

# Panel 1
set label "join" at screen X(86.0), Y(97.8) left font 'Arial Bold,12' tc rgb '#1F2933' front

set lmargin at screen X(86.0); set rmargin at screen X(366.6)
set tmargin at screen Y(113.2); set bmargin at screen Y(353.2)
set yrange [44.28182844:1129.131334]
set logscale y
set ytics ("50 ns" 50, "100 ns" 100, "200 ns" 200, "500 ns" 500, "1 µs" 1000)
set ytics scale 0
set grid ytics back ls 1
set xrange [1.894560414:12.66784623]
set logscale x
set xtics ("2" 2, "5" 5, "10" 10)
set label '' at screen X(374.6), Y(174.7) point lc rgb colour3 lw 1.4 pt 13 ps 0.72*dot front
set label "slope 0.00 ± 0.10" at screen X(384.6), Y(174.7) left font 'Arial,11' tc rgb '#1F2933' front
set label '' at screen X(374.6), Y(222.5) point lc rgb colour2 lw 1.4 pt 9 ps 0.90*dot front
set label "slope 0.39 ± 0.13" at screen X(384.6), Y(222.5) left font 'Arial,11' tc rgb '#1F2933' front
set label '' at screen X(374.6), Y(236.5) point lc rgb colour4 lw 1.4 pt 11 ps 0.90*dot front
set label "slope 0.58 ± 0.19" at screen X(384.6), Y(236.5) left font 'Arial,11' tc rgb '#1F2933' front
set label '' at screen X(374.6), Y(250.5) point lc rgb colour1 lw 1.4 pt 5 ps 0.72*dot front
set label "slope 0.70 ± 0.09" at screen X(384.6), Y(250.5) left font 'Arial,11' tc rgb '#1F2933' front
plot data every ::1::11 using 3:(atleast(44.28182844, $5)):($6) with filledcurves fc rgb colour1 fs transparent solid 0.07 noborder title 'range', \
     data every ::12::22 using 3:(atleast(44.28182844, $5)):($6) with filledcurves fc rgb colour2 fs transparent solid 0.07 noborder title 'roundrobin', \
     data every ::23::33 using 3:(atleast(44.28182844, $5)):($6) with filledcurves fc rgb colour3 fs transparent solid 0.07 noborder title 'cooperative-sticky', \
     data every ::34::44 using 3:(atleast(44.28182844, $5)):($6) with filledcurves fc rgb colour4 fs transparent solid 0.07 noborder title 'uniform', \
     data every ::1::11 using 3:4 with lines lc rgb colour1 lw 2*pen dt solid title 'range', \
     data every ::12::22 using 3:4 with lines lc rgb colour2 lw 2*pen dt solid title 'roundrobin', \
     data every ::23::33 using 3:4 with lines lc rgb colour3 lw 2*pen dt solid title 'cooperative-sticky', \
     data every ::34::44 using 3:4 with lines lc rgb colour4 lw 2*pen dt solid title 'uniform', \
     data every ::1::11 using 3:4 with points lc rgb colour1 lw 1.4 pt 5 ps 0.72*dot title 'range', \
     data every ::12::22 using 3:4 with points lc rgb colour2 lw 1.4 pt 9 ps 0.90*dot title 'roundrobin', \
     data every ::23::33 using 3:4 with points lc rgb colour3 lw 1.4 pt 13 ps 0.72*dot title 'cooperative-sticky', \
     data every ::34::44 using 3:(marked('xxxxxxxxxx.') ? $4 : NaN) with points lc rgb colour4 lw 1.4 pt 11 ps 0.90*dot title 'uniform'
unset label; unset arrow; unset object

# Panel 2
set label "crash" at screen X(542.5), Y(97.8) left font 'Arial Bold,12' tc rgb '#1F2933' front

set lmargin at screen X(542.5); set rmargin at screen X(823.1)
set tmargin at screen Y(113.2); set bmargin at screen Y(353.2)
set yrange [44.28182844:1129.131334]
set logscale y
set ytics ("50 ns" 50, "100 ns" 100, "200 ns" 200, "500 ns" 500, "1 µs" 1000)
set ytics scale 0
set grid ytics back ls 1
set xrange [1.894560414:12.66784623]
set logscale x
set xtics ("2" 2, "5" 5, "10" 10)
set label '' at screen X(831.1), Y(196.7) point lc rgb colour3 lw 1.4 pt 13 ps 0.72*dot front
set label "slope 0.12 ± 0.12" at screen X(841.1), Y(196.7) left font 'Arial,11' tc rgb '#1F2933' front
set label '' at screen X(831.1), Y(216.7) point lc rgb colour4 lw 1.4 pt 11 ps 0.90*dot front
set label "slope 0.35 ± 0.27" at screen X(841.1), Y(216.7) left font 'Arial,11' tc rgb '#1F2933' front
set label '' at screen X(831.1), Y(237.4) point lc rgb colour2 lw 1.4 pt 9 ps 0.90*dot front
set label "slope 0.27 ± 0.13" at screen X(841.1), Y(237.4) left font 'Arial,11' tc rgb '#1F2933' front
set label '' at screen X(831.1), Y(251.4) point lc rgb colour1 lw 1.4 pt 5 ps 0.72*dot front
set label "slope 0.69 ± 0.13" at screen X(841.1), Y(251.4) left font 'Arial,11' tc rgb '#1F2933' front
plot data every ::45::55 using 3:(atleast(44.28182844, $5)):($6) with filledcurves fc rgb colour1 fs transparent solid 0.07 noborder title 'range', \
     data every ::56::66 using 3:(atleast(44.28182844, $5)):($6) with filledcurves fc rgb colour2 fs transparent solid 0.07 noborder title 'roundrobin', \
     data every ::67::77 using 3:(atleast(44.28182844, $5)):($6) with filledcurves fc rgb colour3 fs transparent solid 0.07 noborder title 'cooperative-sticky', \
     data every ::78::88 using 3:(atleast(44.28182844, $5)):($6) with filledcurves fc rgb colour4 fs transparent solid 0.07 noborder title 'uniform', \
     data every ::45::55 using 3:4 with lines lc rgb colour1 lw 2*pen dt solid title 'range', \
     data every ::56::66 using 3:4 with lines lc rgb colour2 lw 2*pen dt solid title 'roundrobin', \
     data every ::67::77 using 3:4 with lines lc rgb colour3 lw 2*pen dt solid title 'cooperative-sticky', \
     data every ::78::88 using 3:4 with lines lc rgb colour4 lw 2*pen dt solid title 'uniform', \
     data every ::45::55 using 3:4 with points lc rgb colour1 lw 1.4 pt 5 ps 0.72*dot title 'range', \
     data every ::56::66 using 3:4 with points lc rgb colour2 lw 1.4 pt 9 ps 0.90*dot title 'roundrobin', \
     data every ::67::77 using 3:4 with points lc rgb colour3 lw 1.4 pt 13 ps 0.72*dot title 'cooperative-sticky', \
     data every ::78::88 using 3:(marked('xxx.xxxxxxx') ? $4 : NaN) with points lc rgb colour4 lw 1.4 pt 11 ps 0.90*dot title 'uniform'
unset label; unset arrow; unset object

unset multiplot
unset output
