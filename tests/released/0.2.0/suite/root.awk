{ print ($1 < 0 ? "error" : sprintf("%.12g", sqrt($1))) }
