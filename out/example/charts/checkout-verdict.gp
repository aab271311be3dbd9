# Redraw with: gnuplot checkout-verdict.gp
# For another of svg, png and pdf: gnuplot -e "format='pdf'" checkout-verdict.gp
# It reads the CSV beside it, whose columns 3 to 6 are x, y, low and high.
# "every ::A::B" picks the rows from A to B, where the header is row 0.
reset
set encoding utf8
if (!exists('format')) { format = 'svg' }
name = "checkout-verdict"
folder = strlen(ARG0) - strlen(name) - 3
if (ARG0[folder:] eq '/' . name . '.gp') { cd ARG0[:folder] }
data = './' . name . '.csv'
set datafile separator comma; set datafile commentschars ''

W = 600.0; H = 214.0 # The layout's size, in pixels.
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
set label "The assignors on “checkout”" at screen X(16.0), Y(23.6) left font 'Arial Bold,17' tc rgb '#1F2933' front
set label "Averages for 2 to 12 consumers. Shorter is better." at screen X(16.0), Y(44.8) left font 'Arial,12' tc rgb '#5B6673' front

# Panel 1
set label "Busiest ÷ average" at screen X(151.9), Y(71.8) left font 'Arial Bold,12' tc rgb '#1F2933' front

set lmargin at screen X(151.9); set rmargin at screen X(295.9)
set tmargin at screen Y(85.2); set bmargin at screen Y(197.2)
unset border; unset tics
set xrange [0:1.507455075]
set yrange [3.5:-0.5]
set label "range" at screen X(16.0), Y(99.2) left font 'Arial,12' tc rgb '#1F2933' front
set label "1.04" at screen X(256.6), Y(99.2) left font 'Arial,12' tc rgb '#1F2933' front
set label "roundrobin" at screen X(16.0), Y(127.2) left font 'Arial,12' tc rgb '#1F2933' front
set label "1.02" at screen X(254.0), Y(127.2) left font 'Arial,12' tc rgb '#1F2933' front
set object rect from screen X(10.0), Y(169.2) to screen X(590.0), Y(141.2) back noclip fc rgb '#EAF1F8' fs solid noborder
set label "cooperative-sticky" at screen X(16.0), Y(155.2) left font 'Arial Bold,12' tc rgb '#1F2933' front
set label "1.02" at screen X(254.0), Y(155.2) left font 'Arial Bold,12' tc rgb '#1F2933' front
set label "uniform" at screen X(16.0), Y(183.2) left font 'Arial,12' tc rgb '#1F2933' front
set label "1.02" at screen X(254.0), Y(183.2) left font 'Arial,12' tc rgb '#1F2933' front
plot data every ::1::1 using 4:(0):(0):4:(-0.28):(0.28) with boxxyerror fc rgb colour1 fs solid 1 noborder title 'range', \
     data every ::2::2 using 4:(1):(0):4:(0.72):(1.28) with boxxyerror fc rgb colour2 fs solid 1 noborder title 'roundrobin', \
     data every ::3::3 using 4:(2):(0):4:(1.72):(2.28) with boxxyerror fc rgb colour3 fs solid 1 noborder title 'cooperative-sticky', \
     data every ::4::4 using 4:(3):(0):4:(2.72):(3.28) with boxxyerror fc rgb colour4 fs solid 1 noborder title 'uniform'
unset label; unset arrow; unset object

# Panel 2
set label "Partitions moved" at screen X(295.9), Y(71.8) left font 'Arial Bold,12' tc rgb '#1F2933' front

set lmargin at screen X(295.9); set rmargin at screen X(440.0)
set tmargin at screen Y(85.2); set bmargin at screen Y(197.2)
unset border; unset tics
set xrange [0:162.8065376]
set yrange [3.5:-0.5]
set label "57.4" at screen X(351.7), Y(99.2) left font 'Arial,12' tc rgb '#1F2933' front
set label "119" at screen X(405.9), Y(127.2) left font 'Arial,12' tc rgb '#1F2933' front
set label "24.7" at screen X(322.8), Y(155.2) left font 'Arial Bold,12' tc rgb '#1F2933' front
set label "24.7" at screen X(322.8), Y(183.2) left font 'Arial,12' tc rgb '#1F2933' front
plot data every ::5::5 using 4:(0):(0):4:(-0.28):(0.28) with boxxyerror fc rgb colour1 fs solid 1 noborder title 'range', \
     data every ::6::6 using 4:(1):(0):4:(0.72):(1.28) with boxxyerror fc rgb colour2 fs solid 1 noborder title 'roundrobin', \
     data every ::7::7 using 4:(2):(0):4:(1.72):(2.28) with boxxyerror fc rgb colour3 fs solid 1 noborder title 'cooperative-sticky', \
     data every ::8::8 using 4:(3):(0):4:(2.72):(3.28) with boxxyerror fc rgb colour4 fs solid 1 noborder title 'uniform'
unset label; unset arrow; unset object

# Panel 3
set label "Gap within a topic" at screen X(440.0), Y(71.8) left font 'Arial Bold,12' tc rgb '#1F2933' front

set lmargin at screen X(440.0); set rmargin at screen X(584.0)
set tmargin at screen Y(85.2); set bmargin at screen Y(197.2)
unset border; unset tics
set xrange [0:28.67592794]
set yrange [3.5:-0.5]
set label "0.5" at screen X(447.5), Y(99.2) left font 'Arial,12' tc rgb '#1F2933' front
set label "0.5" at screen X(447.5), Y(127.2) left font 'Arial,12' tc rgb '#1F2933' front
set label "5.18" at screen X(471.0), Y(155.2) left font 'Arial Bold,12' tc rgb '#1F2933' front
set label "20.1" at screen X(545.9), Y(183.2) left font 'Arial,12' tc rgb '#1F2933' front
plot data every ::9::9 using 4:(0):(0):4:(-0.28):(0.28) with boxxyerror fc rgb colour1 fs solid 1 noborder title 'range', \
     data every ::10::10 using 4:(1):(0):4:(0.72):(1.28) with boxxyerror fc rgb colour2 fs solid 1 noborder title 'roundrobin', \
     data every ::11::11 using 4:(2):(0):4:(1.72):(2.28) with boxxyerror fc rgb colour3 fs solid 1 noborder title 'cooperative-sticky', \
     data every ::12::12 using 4:(3):(0):4:(2.72):(3.28) with boxxyerror fc rgb colour4 fs solid 1 noborder title 'uniform'
unset label; unset arrow; unset object

unset multiplot
unset output
