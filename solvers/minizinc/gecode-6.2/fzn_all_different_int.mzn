% Without this, MiniZinc turns all_different into pairs of "differ", and says nothing.
predicate all_different_int(array[int] of var int: x);
predicate fzn_all_different_int(array[int] of var int: x) = all_different_int(x);
