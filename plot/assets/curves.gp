# Lines without a style lie behind the rest. They are drawn in one pass, as there may be hundreds.
set grid ytics linestyle 1
set xtics out scale 0.4
line = x1 = y1 = 0
plot data skip 1 using (joined = ($1 == line && $2 == 0), line = $1, x0 = x1, y0 = y1, x1 = $3, y1 = $4, joined ? x0 : NaN):(y0):(x1 - x0):(y1 - y0) \
         with vectors nohead linecolor rgb thinned(0x8c8c8c, 0.35), \
     for [style in styles] data skip 1 using 3:($2 == style + 0 ? $4 : NaN) \
         with linespoints linewidth 1.8 pointtype symbol(style + 0) pointsize dot linecolor rgb colour(style + 0)
