⍝ Logistic regression by mini-batch descent with weight decay, in GNU APL.

⎕CT←0 ⍝ Otherwise ⌊ and | treat a number that is nearly whole as whole.
⎕PP←15 ⍝ Print 15 significant digits.
rate←0.01
decay←0.0001
epochs←1000
batch_size←10
report_every←200
modulus←2147483647
states←'michigan' 'nebraska' 'oklahoma'
politics←'conservative' 'moderate' 'liberal'
inputs←(⊂'age'),states,(⊂'income'),politics

⍝ Knuth's subtractive generator, as a sequence: each term is the one 55 places back less the one
⍝ lag places back, so lag terms can be made at once. The table holds the last 55.
∇terms←lag advance n;new
  terms←⍬
more:new←(lag⌊n-≢terms)↑modulus|(lag↑table)-(-lag)↑table
  table←¯55↑table,new
  terms←terms,new
  →(n>≢terms)/more
∇

⍝ As .NET's Random(0).
∇seed;terms
  terms←({⍵,modulus|-/¯2↑⍵}⍣53) 161803398 1
  table←terms[⍋55|¯1+21×¯1+⍳55]
  ⊣24 advance 4×55
∇

draw←{(34 advance ⍵)÷modulus}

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

⍝ From rows of age, state, income and politics, as text. A ninth input of 1 carries the bias.
∇x←encode people
  x←((number¨people[;1])÷100),people[;2]∘.≡states
  x←x,((number¨people[;3])÷100000),(people[;4]∘.≡politics),1
∇

⍝ A power that overflows is ∞, whose reciprocal is 0.
sigmoid←{÷1+*-⍵}
probability←{sigmoid ⍵+.×⍺}

∇order←shuffle rows;n;partners;i;pair
  order←rows
  n←≢order
  partners←(⍳n)+⌊(draw n)×⌽⍳n
  i←1
swap:pair←i,partners[i]
  order[pair]←order[⌽pair]
  →(n≥i←i+1)/swap
∇

step←{⍵-rate×((⍵ probability x[⍺;])-y[⍺])+.×x[⍺;]}
mean←{(+/⍵)÷≢⍵}
mean_squared_error←{mean ((⍺ probability x[⍵;])-y[⍵])*2}

∇w←fit order;epoch;batches
  seed
  w←¯0.01+0.02×draw 9
  epoch←0
next:order←shuffle order
  batches←(⌈(⍳≢order)÷batch_size)⊂order
  w←↑step/⌽(⊂w),batches
  w←w×(8⍴1-decay),1
  →(0≠report_every|epoch)/quiet
  ('loss_epoch_',⍕epoch) show w mean_squared_error order
quiet:→(epochs>epoch←epoch+1)/next
∇

⍝ Actual classes down, predicted classes across.
confusion←{(0 1∘.=y[⍵])+.×(0.5≤⍺ probability x[⍵;])∘.=0 1}
⍝ 0÷0 is 1 in APL.
ratio←{(⍵≠0)×⍺÷⍵}
accuracy←{(+/1 1⍉⍵) ratio +/,⍵}

∇name show value
  ⎕←name,' ',⍕value
∇

∇main path;cells;x;y;train;test;w;counts;tn;fp;fn;tp;precision;recall
  cells←'age' 'state' 'income' 'politics' 'sex' 'split' read_columns path
  x←encode cells
  y←'F'=↑¨cells[;5]
  train←(cells[;6]∊⊂'train')/⍳≢y
  test←(⍳≢y)~train
  ⎕←'train_count ',⍕≢train
  ⎕←'test_count ',⍕≢test

  w←fit train
  counts←w confusion test
  (tn fp fn tp)←,counts
  precision←tp ratio tp+fp
  recall←tp ratio tp+fn

  (((⊂'weight_'),¨inputs),⊂'bias') show¨w
  'train_accuracy' show accuracy w confusion train
  'test_accuracy' show accuracy counts
  ⎕←'true_negative ',⍕tn
  ⎕←'false_positive ',⍕fp
  ⎕←'false_negative ',⍕fn
  ⎕←'true_positive ',⍕tp
  'precision' show precision
  'recall' show recall
  'f1' show (2×precision×recall) ratio precision+recall
  'probability' show w probability encode 1 4⍴'33' 'nebraska' '50000' 'conservative'
∇

main ↑¯1↑⎕ARG
)OFF
