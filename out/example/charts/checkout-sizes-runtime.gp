# Redraw with: gnuplot checkout-sizes-runtime.gp
# For another of svg, png and pdf: gnuplot -e "format='pdf'" checkout-sizes-runtime.gp
# It reads the CSV beside it, whose columns 3 to 6 are x, y, low and high.
# "every ::A::B" picks the rows from A to B, where the header is row 0.
reset
set encoding utf8
if (!exists('format')) { format = 'svg' }
name = "checkout-sizes-runtime"
folder = strlen(ARG0) - strlen(name) - 3
if (ARG0[folder:] eq '/' . name . '.gp') { cd ARG0[:folder] }
data = './' . name . '.csv'
set datafile separator comma; set datafile commentschars ''

W = 364.0; H = 277.0 # The layout's size, in pixels.
width = 84 / 25.4; height = 64 / 25.4 # In inches.
dpi = 300; pen = 0.8 # A PNG's resolution, and the weight of the series' lines.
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
dot = 0.9 * dot # The size of the markers.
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
set label "Assignor runtime: checkout" at screen X(3.0), Y(11.1) left font 'Arial Bold,13' tc rgb '#1F2933' front
set label "3 topics of 24, 24 and 96 partitions · join. Median over 10" at screen X(3.0), Y(27.6) left font 'Arial,11' tc rgb '#5B6673' front
set label "seeds." at screen X(3.0), Y(41.4) left font 'Arial,11' tc rgb '#5B6673' front
set arrow from screen X(3.0), Y(58.2) to screen X(29.0), Y(58.2) nohead lc rgb colour1 lw 2*pen dt solid
set label '' at screen X(16.0), Y(58.2) point lc rgb colour1 lw 1.4 pt 5 ps 0.72*dot front
set label "range" at screen X(34.0), Y(58.2) left font 'Arial,11' tc rgb '#1F2933' front
set arrow from screen X(3.0), Y(72.2) to screen X(29.0), Y(72.2) nohead lc rgb colour2 lw 2*pen dt solid
set label '' at screen X(16.0), Y(72.2) point lc rgb colour2 lw 1.4 pt 9 ps 0.90*dot front
set label "roundrobin" at screen X(34.0), Y(72.2) left font 'Arial,11' tc rgb '#1F2933' front
set arrow from screen X(102.6), Y(58.2) to screen X(128.6), Y(58.2) nohead lc rgb colour3 lw 2*pen dt solid
set label '' at screen X(115.6), Y(58.2) point lc rgb colour3 lw 1.4 pt 13 ps 0.72*dot front
set label "cooperative-sticky" at screen X(133.6), Y(58.2) left font 'Arial,11' tc rgb '#1F2933' front
set arrow from screen X(102.6), Y(72.2) to screen X(128.6), Y(72.2) nohead lc rgb colour4 lw 2*pen dt solid
set label '' at screen X(115.6), Y(72.2) point lc rgb colour4 lw 1.4 pt 11 ps 0.90*dot front
set label "uniform" at screen X(133.6), Y(72.2) left font 'Arial,11' tc rgb '#1F2933' front
set label "time per assignment, log scale" at screen X(8.5), Y(168.7) center font 'Arial,11' tc rgb '#1F2933' rotate by 90 front
set label "consumers before the event, log scale" at screen X(210.9), Y(267.1) center font 'Arial,11' tc rgb '#1F2933' front

# Panel 1

set lmargin at screen X(64.7); set rmargin at screen X(357.0)
set tmargin at screen Y(84.2); set bmargin at screen Y(239.2)
set yrange [42.98100575:581.6522802]
set logscale y
set ytics ("50 ns" 50, "100 ns" 100, "200 ns" 200, "500 ns" 500)
set ytics scale 0
set grid ytics back ls 1
set xrange [1.898888117:12.6389753]
set logscale x
set xtics ("2" 2, "5" 5, "10" 10)
plot data every ::1::11 using 3:4 with lines lc rgb colour1 lw 2*pen dt solid title 'range', \
     data every ::12::22 using 3:4 with lines lc rgb colour2 lw 2*pen dt solid title 'roundrobin', \
     data every ::23::33 using 3:4 with lines lc rgb colour3 lw 2*pen dt solid title 'cooperative-sticky', \
     data every ::34::44 using 3:4 with lines lc rgb colour4 lw 2*pen dt solid title 'uniform', \
     data every ::1::11 using 3:4 with points lc rgb colour1 lw 1.4 pt 5 ps 0.72*dot title 'range', \
     data every ::12::22 using 3:4 with points lc rgb colour2 lw 1.4 pt 9 ps 0.90*dot title 'roundrobin', \
     data every ::23::33 using 3:4 with points lc rgb colour3 lw 1.4 pt 13 ps 0.72*dot title 'cooperative-sticky', \
     data every ::34::44 using 3:(marked('xxxxxxxxxx.') ? $4 : NaN) with points lc rgb colour4 lw 1.4 pt 11 ps 0.90*dot title 'uniform'
unset label; unset arrow; unset object

unset multiplot
unset output
