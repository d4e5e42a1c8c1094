⍝ Logistic regression by full-batch gradient descent, in GNU APL.

⎕CT←0 ⍝ Compare exactly.
⎕PP←15 ⍝ Print 15 significant digits.
rate←0.5
steps←1000

∇fail message
  ⊣(message,⎕UCS 10) ⎕FIO[23] 2
  ⍎')OFF 1'
∇

split←{(⍵≠',')⊂⍵}

⍝ The cells under the given headings, as a matrix.
∇cells←names read_columns path;lines;header;rows
  lines←⎕FIO[49] path
  →(2=≡lines)/found
  fail 'cannot read ',path
found:header←split ↑lines
  →(∧/names∊header)/complete
  fail 'missing column ',↑names~header
complete:rows←split¨1↓lines
  →(∧/(≢header)=≢¨rows)/even
  fail 'wrong number of cells in a row of ',path
even:cells←(⊃rows)[;header⍳names]
∇

⍝ ⍎ would run any text as APL, so it only sees digits with at most a sign and a point.
∇value←number text;digits
  digits←('-'=↑text)↓text
  →((∨/digits≠'.')∧(⊂digits~'0123456789')∊'' (,'.'))/valid
  fail 'not a number: ',text
valid:value←⍎text
∇

mean←{(+⌿⍵)÷≢⍵}
deviation←{((+/(⍵-mean ⍵)*2)÷¯1+≢⍵)*0.5}
standardise←{(⍵-mean ⍺/⍵)÷deviation ⍺/⍵}

⍝ A power that overflows is ∞, whose reciprocal is 0.
sigmoid←{÷1+*-⍵}
step←{⍵-rate×(((sigmoid x+.×⍵)-y)+.×x)÷≢y}
log_loss←{mean (0⌈⍵)+(⍟1+*-|⍵)-⍺×⍵}


∇main path;cells;train;inputs;passed;x;y;w;right
  cells←'hours' 'sleep' 'passed' 'split' read_columns path
  train←cells[;4]∊⊂'train'
  inputs←1,(train standardise number¨cells[;1]),[1.5] train standardise number¨cells[;2]
  passed←number¨cells[;3]
  x←train⌿inputs
  y←train/passed

  w←(step⍣steps) 0 0 0
  right←(~train)/passed=0.5≤sigmoid inputs+.×w

  ⎕←'train_count ',⍕≢y
  ⎕←'test_count ',⍕≢right
  ⎕←'intercept ',⍕w[1]
  ⎕←'weight_hours ',⍕w[2]
  ⎕←'weight_sleep ',⍕w[3]
  ⎕←'log_loss ',⍕y log_loss x+.×w
  ⎕←'correct ',⍕+/right
  ⎕←'accuracy ',⍕mean right
∇

main ↑¯1↑⎕ARG
)OFF
