unset border
set xtics out scale 0.4
plot for [style in styles] data skip 1 using ($1 == style + 0 ? $3 : NaN):2:($3 - 0.5):($4 + 0.5):($2 - 0.46):($2 + 0.46) \
         with boxxyerror fillstyle transparent solid heat_opacity(style + 0) noborder fillcolor rgb heat_colour(style + 0)
