{ print ($1 < 0 ? "error" : int(sqrt($1))) }
