// Rules for techmap, which turn each question into a search for an assertion that fails.

// A cover is reached if the claim that it never is fails.
module \$cover (input A, EN);
  \$assert _TECHMAP_REPLACE_ (.A(!A), .EN(EN));
endmodule

// The step of an induction: what is asserted is taken as given in the first cycle.
module \$assert (input A, EN);
  wire first;
  \$initstate start (.Y(first));
  \$assume given (.A(A), .EN(EN && first));
  \$assert _TECHMAP_REPLACE_ (.A(A), .EN(EN && !first));
endmodule
