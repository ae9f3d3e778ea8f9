-- The monsters that every game declares with 50,000 HP, 500 MP and a weak attack. The scripts give them their parts.
return {
  "post", "squire", "brute", "ward", "cannon", "duelist", "dancer", "stager", "climber", "caller", "newcomer",
  "chooser", "zealot", "biter", "gambler", "caster", "bomber", "wild", "cooler", "picky", "marksman", "shifter",
}
