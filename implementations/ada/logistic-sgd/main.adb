--  Logistic regression by mini-batch descent with weight decay.

with Ada.Characters.Handling;
with Ada.Command_Line;
with Ada.Containers.Indefinite_Vectors;
with Ada.Containers.Vectors;
with Ada.Exceptions;
with Ada.Long_Float_Text_IO;
with Ada.Numerics.Long_Elementary_Functions; use Ada.Numerics.Long_Elementary_Functions;
with Ada.Strings.Fixed;                      use Ada.Strings.Fixed;
with Ada.Text_IO;                            use Ada.Text_IO;

procedure Main is
   Rate         : constant := 0.01;
   Decay        : constant := 0.0001;
   Epochs       : constant := 1_000;
   Batch_Size   : constant := 10;
   Report_Every : constant := 200;
   Modulus      : constant := 2_147_483_647;

   Bad_Input : exception;

   type Input is (Age, Michigan, Nebraska, Oklahoma, Income, Conservative, Moderate, Liberal);
   subtype States is Input range Michigan .. Oklahoma;
   subtype Leanings is Input range Conservative .. Liberal;
   type Vector is array (Input) of Long_Float;

   type Sex is (M, F);
   Label : constant array (Sex) of Long_Float := [M => 0.0, F => 1.0];

   type Example is record
      X : Vector;
      Y : Sex;
   end record;

   type Logistic_Model is record
      Weights : Vector;
      Bias    : Long_Float;
   end record;

   type Loss_List is array (0 .. (Epochs - 1) / Report_Every) of Long_Float;
   type Count_Table is array (Sex, Sex) of Natural;

   package Example_Lists is new Ada.Containers.Vectors (Positive, Example);
   package String_Lists is new Ada.Containers.Indefinite_Vectors (Positive, String);
   subtype Examples is Example_Lists.Vector;

   --  Knuth's subtractive generator, seeded as .NET's Random(0).
   package Generator is
      function Draw return Long_Float;
   end Generator;

   package body Generator is
      type Residue is mod Modulus;

      Table  : array (1 .. 55) of Residue;
      First  : Natural := 0;
      Second : Natural := 21;

      function Draw return Long_Float is
      begin
         First := @ mod 55 + 1;
         Second := @ mod 55 + 1;
         Table (First) := @ - Table (Second);
         return Long_Float (Table (First)) / Long_Float (Modulus);
      end Draw;

      A : Residue := 161_803_398;
      B : Residue := 1;
   begin
      Table (55) := A;
      for I in 1 .. 54 loop
         Table (21 * I mod 55) := B;
         B := A - B;
         A := Table (21 * I mod 55);
      end loop;
      for Round in 1 .. 4 loop
         for I in Table'Range loop
            Table (I) := @ - Table (1 + (I + 30) mod 55);
         end loop;
      end loop;
   end Generator;

   function Encode
     (Years : Long_Float; State : States; Earnings : Long_Float; Politics : Leanings) return Vector
   is
      X : Vector := [Age => Years / 100.0, Income => Earnings / 100_000.0, others => 0.0];
   begin
      X (State) := 1.0;
      X (Politics) := 1.0;
      return X;
   end Encode;

   function Fields (Line : String) return String_Lists.Vector is
      use type String_Lists.Vector;
      Comma : constant Natural := Index (Line, ",");
   begin
      if Comma = 0 then
         return String_Lists.To_Vector (Line, Length => 1);
      end if;
      return Line (Line'First .. Comma - 1) & Fields (Line (Comma + 1 .. Line'Last));
   end Fields;

   function Number (Text : String) return Long_Float is
   begin
      return Long_Float'Value (Text);
   exception
      when Constraint_Error =>
         raise Bad_Input with "not a number: " & Text;
   end Number;

   procedure Read_People (Path : String; Train, Test : out Examples) is
      File        : File_Type;
      Header, Row : String_Lists.Vector;

      function Field (Name : String) return String is
        (if Header.Contains (Name) then Row (Header.Find_Index (Name))
         else raise Bad_Input with "missing column " & Name);

      function Row_Example return Example is
        (X => Encode (Number (Field ("age")), States'Value (Field ("state")),
                      Number (Field ("income")), Leanings'Value (Field ("politics"))),
         Y => Sex'Value (Field ("sex")));
   begin
      Open (File, In_File, Path);
      Header := Fields (Get_Line (File));
      while not End_Of_File (File) loop
         Row := Fields (Get_Line (File));
         if Row.Last_Index /= Header.Last_Index then
            raise Bad_Input with "wrong number of cells in a row of " & Path;
         end if;
         if Field ("split") = "train" then
            Train.Append (Row_Example);
         else
            Test.Append (Row_Example);
         end if;
      end loop;
      Close (File);
   exception
      when Error : Name_Error | Use_Error =>
         raise Bad_Input with "cannot read " & Ada.Exceptions.Exception_Message (Error);
   end Read_People;

   --  The language lets an overflow raise, so Exp only ever sees a number at or below zero.
   function Sigmoid (Z : Long_Float) return Long_Float is
      Small : constant Long_Float := Exp (-abs Z);
   begin
      return (if Z >= 0.0 then 1.0 else Small) / (1.0 + Small);
   end Sigmoid;

   function Probability (Model : Logistic_Model; X : Vector) return Long_Float is
      Sum : Long_Float := 0.0;
   begin
      for J in Input loop
         Sum := @ + Model.Weights (J) * X (J);
      end loop;
      return Sigmoid (Sum + Model.Bias);
   end Probability;

   procedure Shuffle (Order : in out Examples) is
      N : constant Natural := Order.Last_Index;
   begin
      for I in 1 .. N loop
         Order.Swap (I, I + Natural (Long_Float'Floor (Generator.Draw * Long_Float (N - I + 1))));
      end loop;
   end Shuffle;

   procedure Step (Model : in out Logistic_Model; Order : Examples; First, Last : Positive) is
      Gradient : Logistic_Model := (Weights => [others => 0.0], Bias => 0.0);
   begin
      for I in First .. Last loop
         declare
            E     : constant Example := Order.Element (I);
            Error : constant Long_Float := Probability (Model, E.X) - Label (E.Y);
         begin
            for J in Input loop
               Gradient.Weights (J) := @ + Error * E.X (J);
            end loop;
            Gradient.Bias := @ + Error;
         end;
      end loop;
      for J in Input loop
         Model.Weights (J) := @ - Rate * Gradient.Weights (J);
      end loop;
      Model.Bias := @ - Rate * Gradient.Bias;
   end Step;

   function Mean_Squared_Error (Model : Logistic_Model; Set : Examples) return Long_Float is
      Total : Long_Float := 0.0;
   begin
      for E of Set loop
         Total := @ + (Probability (Model, E.X) - Label (E.Y))**2;
      end loop;
      return Total / Long_Float (Set.Length);
   end Mean_Squared_Error;

   procedure Fit (Train : Examples; Model : out Logistic_Model; Losses : out Loss_List) is
      N     : constant Natural := Train.Last_Index;
      Order : Examples := Train;
   begin
      for Weight of Model.Weights loop
         Weight := 0.02 * Generator.Draw - 0.01;
      end loop;
      Model.Bias := 0.02 * Generator.Draw - 0.01;
      for Epoch in 0 .. Epochs - 1 loop
         Shuffle (Order);
         for Batch in 0 .. (N - 1) / Batch_Size loop
            Step (Model, Order, Batch * Batch_Size + 1, Natural'Min ((Batch + 1) * Batch_Size, N));
         end loop;
         for Weight of Model.Weights loop
            Weight := @ * (1.0 - Decay);
         end loop;
         if Epoch mod Report_Every = 0 then
            Losses (Epoch / Report_Every) := Mean_Squared_Error (Model, Train);
         end if;
      end loop;
   end Fit;

   --  Counts by actual and predicted class.
   function Confusion (Model : Logistic_Model; Set : Examples) return Count_Table is
      Counts    : Count_Table := [others => [others => 0]];
      Predicted : Sex;
   begin
      for E of Set loop
         Predicted := (if Probability (Model, E.X) >= 0.5 then F else M);
         Counts (E.Y, Predicted) := @ + 1;
      end loop;
      return Counts;
   end Confusion;

   function Ratio (Part, Whole : Natural) return Long_Float is
     (if Whole = 0 then 0.0 else Long_Float (Part) / Long_Float (Whole));

   function Accuracy (Counts : Count_Table) return Long_Float is
      Right : constant Natural := Counts (M, M) + Counts (F, F);
   begin
      return Ratio (Right, Right + Counts (M, F) + Counts (F, M));
   end Accuracy;

   procedure Report (Name : String; Count : Natural) is
   begin
      Put_Line (Name & Count'Image);
   end Report;

   procedure Report (Name : String; Value : Long_Float) is
   begin
      Put (Name & ' ');
      Ada.Long_Float_Text_IO.Put (Value, Fore => 1, Aft => 14);
      New_Line;
   end Report;

   Train, Test : Examples;
   Model       : Logistic_Model;
   Losses      : Loss_List;
   Counts      : Count_Table;
begin
   if Ada.Command_Line.Argument_Count /= 1 then
      raise Bad_Input with "usage: main FILE";
   end if;
   Read_People (Ada.Command_Line.Argument (1), Train, Test);

   Fit (Train, Model, Losses);
   Counts := Confusion (Model, Test);

   Report ("train_count", Train.Last_Index);
   Report ("test_count", Test.Last_Index);
   for I in Losses'Range loop
      Report ("loss_epoch_" & Trim (Natural'Image (I * Report_Every), Ada.Strings.Left),
              Losses (I));
   end loop;
   for J in Input loop
      Report ("weight_" & Ada.Characters.Handling.To_Lower (J'Image), Model.Weights (J));
   end loop;
   Report ("bias", Model.Bias);
   Report ("train_accuracy", Accuracy (Confusion (Model, Train)));
   Report ("test_accuracy", Accuracy (Counts));
   Report ("true_negative", Counts (M, M));
   Report ("false_positive", Counts (M, F));
   Report ("false_negative", Counts (F, M));
   Report ("true_positive", Counts (F, F));
   Report ("precision", Ratio (Counts (F, F), Counts (F, F) + Counts (M, F)));
   Report ("recall", Ratio (Counts (F, F), Counts (F, F) + Counts (F, M)));
   Report ("f1", Ratio (2 * Counts (F, F), 2 * Counts (F, F) + Counts (M, F) + Counts (F, M)));
   Report ("probability", Probability (Model, Encode (33.0, Nebraska, 50_000.0, Conservative)));
exception
   when Error : Bad_Input =>
      Put_Line (Standard_Error, Ada.Exceptions.Exception_Message (Error));
      Ada.Command_Line.Set_Exit_Status (Ada.Command_Line.Failure);
end Main;
