-- The folder `gauge` replaces this file, to play the same game by gauge.
return "round"
