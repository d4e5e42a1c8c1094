--  Logistic regression by full-batch gradient descent.

with Ada.Command_Line;
with Ada.Containers.Indefinite_Vectors;
with Ada.Containers.Vectors;
with Ada.Exceptions;
with Ada.Long_Float_Text_IO;
with Ada.Numerics.Long_Elementary_Functions; use Ada.Numerics.Long_Elementary_Functions;
with Ada.Numerics.Long_Real_Arrays;          use Ada.Numerics.Long_Real_Arrays;
with Ada.Strings.Fixed;                      use Ada.Strings.Fixed;
with Ada.Text_IO;                            use Ada.Text_IO;

procedure Main is
   Rate  : constant := 0.5;
   Steps : constant := 1_000;

   Bad_Input : exception;

   type Feature is (Hours, Sleep);
   type Features is array (Feature) of Long_Float;
   subtype Vector is Real_Vector (0 .. 2);

   type Student is record
      Values : Features;
      Passed : Boolean;
   end record;

   type Example is record
      X : Vector;
      Y : Long_Float;
   end record;

   type Examples is array (Positive range <>) of Example;

   package Student_Lists is new Ada.Containers.Vectors (Positive, Student);
   package String_Lists is new Ada.Containers.Indefinite_Vectors (Positive, String);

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

   procedure Read_Students (Path : String; Train, Test : out Student_Lists.Vector) is
      File        : File_Type;
      Header, Row : String_Lists.Vector;

      function Field (Name : String) return String is
        (if Header.Contains (Name) then Row (Header.Find_Index (Name))
         else raise Bad_Input with "missing column " & Name);

      function Row_Student return Student is
        (Values => [Number (Field ("hours")), Number (Field ("sleep"))],
         Passed => Number (Field ("passed")) = 1.0);
   begin
      Open (File, In_File, Path);
      Header := Fields (Get_Line (File));
      while not End_Of_File (File) loop
         Row := Fields (Get_Line (File));
         if Row.Last_Index /= Header.Last_Index then
            raise Bad_Input with "wrong number of cells in a row of " & Path;
         end if;
         if Field ("split") = "train" then
            Train.Append (Row_Student);
         else
            Test.Append (Row_Student);
         end if;
      end loop;
      Close (File);
   exception
      when Error : Name_Error | Use_Error =>
         raise Bad_Input with "cannot read " & Ada.Exceptions.Exception_Message (Error);
   end Read_Students;

   function Standardise (Students, Train : Student_Lists.Vector) return Examples is
      N               : constant Long_Float := Long_Float (Train.Length);
      Mean, Deviation : Features;

      function Z_Score (S : Student; F : Feature) return Long_Float is
        ((S.Values (F) - Mean (F)) / Deviation (F));

      function Scaled (S : Student) return Example is
        (X => [1.0, Z_Score (S, Hours), Z_Score (S, Sleep)], Y => (if S.Passed then 1.0 else 0.0));
   begin
      for F in Feature loop
         declare
            Sum, Squares : Long_Float := 0.0;
         begin
            for S of Train loop
               Sum := @ + S.Values (F);
            end loop;
            Mean (F) := Sum / N;
            for S of Train loop
               Squares := @ + (S.Values (F) - Mean (F))**2;
            end loop;
            Deviation (F) := Sqrt (Squares / (N - 1.0));
         end;
      end loop;
      return Result : Examples (1 .. Students.Last_Index) do
         for I in Result'Range loop
            Result (I) := Scaled (Students (I));
         end loop;
      end return;
   end Standardise;

   --  The language lets an overflow raise, so Exp only ever sees a number at or below zero.
   function Sigmoid (Z : Long_Float) return Long_Float is
      Small : constant Long_Float := Exp (-abs Z);
   begin
      return (if Z >= 0.0 then 1.0 else Small) / (1.0 + Small);
   end Sigmoid;

   function Score (Weights, X : Vector) return Long_Float is (Weights * X);

   function Step (Weights : Vector; Train : Examples) return Vector is
      Gradient : Vector := [others => 0.0];
   begin
      for E of Train loop
         Gradient := @ + (Sigmoid (Score (Weights, E.X)) - E.Y) * E.X;
      end loop;
      return Weights - Rate * Gradient / Long_Float (Train'Length);
   end Step;

   function Log_Loss (Weights : Vector; Train : Examples) return Long_Float is
      Total : Long_Float := 0.0;
      Z     : Long_Float;
   begin
      for E of Train loop
         Z := Score (Weights, E.X);
         Total := @ + Long_Float'Max (Z, 0.0) - E.Y * Z + Log (1.0 + Exp (-abs Z));
      end loop;
      return Total / Long_Float (Train'Length);
   end Log_Loss;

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

   Train_Students, Test_Students : Student_Lists.Vector;
begin
   if Ada.Command_Line.Argument_Count /= 1 then
      raise Bad_Input with "usage: main FILE";
   end if;
   Read_Students (Ada.Command_Line.Argument (1), Train_Students, Test_Students);

   declare
      Train   : constant Examples := Standardise (Train_Students, Train_Students);
      Test    : constant Examples := Standardise (Test_Students, Train_Students);
      Weights : Vector := [others => 0.0];
      Correct : Natural := 0;
   begin
      for Count in 1 .. Steps loop
         Weights := Step (Weights, Train);
      end loop;
      for E of Test loop
         if (Sigmoid (Score (Weights, E.X)) >= 0.5) = (E.Y = 1.0) then
            Correct := @ + 1;
         end if;
      end loop;

      Report ("train_count", Train'Length);
      Report ("test_count", Test'Length);
      Report ("intercept", Weights (0));
      Report ("weight_hours", Weights (1));
      Report ("weight_sleep", Weights (2));
      Report ("log_loss", Log_Loss (Weights, Train));
      Report ("correct", Correct);
      Report ("accuracy", Long_Float (Correct) / Long_Float (Test'Length));
   end;
exception
   when Error : Bad_Input =>
      Put_Line (Standard_Error, Ada.Exceptions.Exception_Message (Error));
      Ada.Command_Line.Set_Exit_Status (Ada.Command_Line.Failure);
end Main;
