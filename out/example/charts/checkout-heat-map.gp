# Redraw with: gnuplot checkout-heat-map.gp
# For another of svg, png and pdf: gnuplot -e "format='pdf'" checkout-heat-map.gp
# It reads the CSV beside it, whose columns 3 to 6 are x, y, low and high.
# "every ::A::B" picks the rows from A to B, where the header is row 0.
reset
set encoding utf8
if (!exists('format')) { format = 'svg' }
name = "checkout-heat-map"
folder = strlen(ARG0) - strlen(name) - 3
if (ARG0[folder:] eq '/' . name . '.gp') { cd ARG0[:folder] }
data = './' . name . '.csv'
set datafile separator comma; set datafile commentschars ''

W = 960.0; H = 216.0 # The layout's size, in pixels.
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
set label "Imbalance: checkout" at screen X(16.0), Y(23.6) left font 'Arial Bold,17' tc rgb '#1F2933' front
set label "3 topics of 24, 24 and 96 partitions · join. Mean over 10 seeds." at screen X(16.0), Y(44.8) left font 'Arial,12' tc rgb '#5B6673' front
set label "consumers before the event" at screen X(511.2), Y(196.8) center font 'Arial,12' tc rgb '#5B6673' front
set label "busiest member ÷ mean" at screen X(935.0), Y(117.2) center font 'Arial,12' tc rgb '#5B6673' rotate by 90 front

# Panel 1

set lmargin at screen X(152.2); set rmargin at screen X(870.1)
set tmargin at screen Y(69.2); set bmargin at screen Y(165.2)
set yrange [3.5:-0.5]
unset ytics
set label "range" at screen X(130.2), Y(81.2) right font 'Arial,12' tc rgb '#1F2933' front
set label '' at screen X(141.2), Y(81.2) point lc rgb colour1 lw 1.4 pt 5 ps 0.72*dot front
set label "roundrobin" at screen X(130.2), Y(105.2) right font 'Arial,12' tc rgb '#1F2933' front
set label '' at screen X(141.2), Y(105.2) point lc rgb colour2 lw 1.4 pt 9 ps 0.90*dot front
set label "cooperative-sticky" at screen X(130.2), Y(129.2) right font 'Arial,12' tc rgb '#1F2933' front
set label '' at screen X(141.2), Y(129.2) point lc rgb colour3 lw 1.4 pt 13 ps 0.72*dot front
set label "uniform" at screen X(130.2), Y(153.2) right font 'Arial,12' tc rgb '#1F2933' front
set label '' at screen X(141.2), Y(153.2) point lc rgb colour4 lw 1.4 pt 11 ps 0.90*dot front
set xrange [-0.5:10.5]
unset border
unset xtics
set label "2" at screen X(184.8), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set label "3" at screen X(250.1), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set label "4" at screen X(315.4), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set label "5" at screen X(380.6), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set label "6" at screen X(445.9), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set label "7" at screen X(511.2), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set label "8" at screen X(576.4), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set label "9" at screen X(641.7), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set label "10" at screen X(707.0), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set label "11" at screen X(772.2), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set label "12" at screen X(837.5), Y(176.2) center font 'Arial,11' tc rgb '#5B6673' front
set cbrange [1:1.15]
set cbtics ("1" 1, "1.05" 1.05, "1.1" 1.1, "1.15" 1.15)
set palette defined (0 '#F2F6FB', 1 '#B3CDE8', 2 '#6C9BD2', 3 '#35609F', 4 '#16295C')
set cbtics scale 0
set colorbox user origin X(878.1), Y(164.2) size 12/W, 94.0/H noborder
set label "1" at screen X(184.8), Y(81.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(250.1), Y(81.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.04" at screen X(315.4), Y(81.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(380.6), Y(81.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.07" at screen X(445.9), Y(81.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(511.2), Y(81.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.06" at screen X(576.4), Y(81.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.11" at screen X(641.7), Y(81.2) center font 'Arial,11' tc rgb '#FFFFFF' front
set label "1.15" at screen X(707.0), Y(81.2) center font 'Arial,11' tc rgb '#FFFFFF' front
set label "1" at screen X(772.2), Y(81.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.08" at screen X(837.5), Y(81.2) center font 'Arial,11' tc rgb '#FFFFFF' front
set label "1" at screen X(184.8), Y(105.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(250.1), Y(105.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.01" at screen X(315.4), Y(105.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(380.6), Y(105.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.02" at screen X(445.9), Y(105.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(511.2), Y(105.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(576.4), Y(105.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.04" at screen X(641.7), Y(105.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.07" at screen X(707.0), Y(105.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(772.2), Y(105.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.08" at screen X(837.5), Y(105.2) center font 'Arial,11' tc rgb '#FFFFFF' front
set label "1" at screen X(184.8), Y(129.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(250.1), Y(129.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.01" at screen X(315.4), Y(129.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(380.6), Y(129.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.02" at screen X(445.9), Y(129.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(511.2), Y(129.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(576.4), Y(129.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.04" at screen X(641.7), Y(129.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.07" at screen X(707.0), Y(129.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(772.2), Y(129.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.08" at screen X(837.5), Y(129.2) center font 'Arial,11' tc rgb '#FFFFFF' front
set label "1" at screen X(184.8), Y(153.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(250.1), Y(153.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.01" at screen X(315.4), Y(153.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(380.6), Y(153.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.02" at screen X(445.9), Y(153.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(511.2), Y(153.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(576.4), Y(153.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.04" at screen X(641.7), Y(153.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.07" at screen X(707.0), Y(153.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1" at screen X(772.2), Y(153.2) center font 'Arial,11' tc rgb '#1F2933' front
set label "1.08" at screen X(837.5), Y(153.2) center font 'Arial,11' tc rgb '#FFFFFF' front
plot data every ::1::11 using ($0+0):(0):(0.489):(0.47):($4) with boxxyerror fc palette fs solid noborder title 'range', \
     data every ::12::22 using ($0+0):(1):(0.489):(0.47):($4) with boxxyerror fc palette fs solid noborder title 'roundrobin', \
     data every ::23::33 using ($0+0):(2):(0.489):(0.47):($4) with boxxyerror fc palette fs solid noborder title 'cooperative-sticky', \
     data every ::34::44 using ($0+0):(3):(0.489):(0.47):($4) with boxxyerror fc palette fs solid noborder title 'uniform'
unset label; unset arrow; unset object

unset multiplot
unset output
