-- What no boss of this pack may suffer.
return { "death", "venom", "toxic", "numb", "sleep", "confuse", "rot", "curse", "stone" }
