INTERFACE I_Shape EXTENDS __SYSTEM.IQueryInterface
METHOD Area : REAL
END_METHOD
PROPERTY Name : STRING
GET END_GET
END_PROPERTY
END_INTERFACE

INTERFACE I_Round EXTENDS __SYSTEM.IQueryInterface
METHOD Radius : REAL
END_METHOD
END_INTERFACE

FUNCTION_BLOCK FB_Square IMPLEMENTS I_Shape
VAR rSide : REAL; nCalls : INT; sLog : STRING; END_VAR
nCalls := nCalls + 1;
METHOD FB_init : BOOL
VAR_INPUT bInitRetains, bInCopyCode : BOOL; rSize : REAL; END_VAR
rSide := rSize; sLog := CONCAT(sLog, 'square ');
END_METHOD
METHOD Area : REAL
Area := rSide * rSide;
END_METHOD
METHOD Twice : REAL
Twice := 2 * Area();
END_METHOD
METHOD Count : INT
VAR_INST n : INT := 10; END_VAR
VAR_STAT total : INT; END_VAR
n := n + 1; total := total + 100;
Count := n + total;
END_METHOD
PROPERTY Name : STRING
GET Name := 'square'; END_GET
END_PROPERTY
PROPERTY Side : REAL
GET Side := rSide; END_GET
SET THIS^.rSide := ABS(Side); END_SET
END_PROPERTY
ACTION Clear
nCalls := 0;
END_ACTION
END_FUNCTION_BLOCK

FUNCTION_BLOCK FB_Circle EXTENDS FB_Square IMPLEMENTS I_Round
SUPER^();
nCalls := nCalls + 10;
METHOD FB_init : BOOL
VAR_INPUT bInitRetains, bInCopyCode : BOOL; rSize : REAL; END_VAR
sLog := CONCAT(sLog, 'circle');
END_METHOD
METHOD Area : REAL
Area := 0.75 * SUPER^.Area();
END_METHOD
METHOD Radius : REAL
Radius := Side / 2;
END_METHOD
PROPERTY Name : STRING
GET Name := 'circle'; END_GET
END_PROPERTY
END_FUNCTION_BLOCK

FUNCTION_BLOCK FB_Math
METHOD Factorial : ULINT
VAR_INPUT n : ULINT; END_VAR
VAR kept : ARRAY[0..0] OF ULINT; END_VAR
kept[0] := n;
IF n <= 1 THEN Factorial := 1; RETURN; END_IF
Factorial := THIS^.Factorial(n - 1) * kept[0];
END_METHOD
END_FUNCTION_BLOCK

TEST 'a call through an interface, a pointer or THIS reaches the override'
VAR square : FB_Square(2.0); circle : FB_Circle(rSize := 4.0); shapes : ARRAY[1..2] OF I_Shape; p : POINTER TO FB_Square; END_VAR
shapes[1] := square; shapes[2] := circle;
ASSERT_EQ(shapes[1].Area() + shapes[2].Area(), 16.0);
ASSERT_EQ(CONCAT(shapes[1].Name, shapes[2].Name), 'squarecircle');
p := ADR(circle);
ASSERT_EQ(p^.Twice(), 24.0);
p^();
ASSERT_EQ(circle.nCalls, 11);
circle.Clear();
ASSERT_EQ(circle.nCalls, 0);
END_TEST

TEST 'FB_init runs from the base on, and before the initial values of the declaration'
VAR circle : FB_Circle(4.0) := (Side := -6.0); squares : ARRAY[1..2] OF FB_Square[(1.0), (3.0)]; END_VAR
ASSERT_EQ(circle.sLog, 'square circle');
ASSERT_EQ(circle.Radius(), 3.0);
ASSERT_EQ(squares[2].Side, 3.0);
END_TEST

TEST '__QUERYINTERFACE tells the actual block'
VAR square : FB_Square(2.0); circle : FB_Circle(4.0); shape : I_Shape; disc : I_Round; p : POINTER TO FB_Circle; END_VAR
ASSERT(NOT __QUERYINTERFACE(shape, disc));
shape := square;
ASSERT(NOT __QUERYINTERFACE(shape, disc));
shape := circle;
ASSERT(__QUERYINTERFACE(shape, disc));
ASSERT_EQ(disc.Radius(), 2.0);
ASSERT(__QUERYPOINTER(shape, p) AND_THEN p = ADR(circle));
END_TEST

TEST 'VAR_INST belongs to the instance, and VAR_STAT to all'
VAR a, b : FB_Square(1.0); END_VAR
ASSERT_EQ(a.Count(), 111);
ASSERT_EQ(a.Count(), 212);
ASSERT_EQ(b.Count(), 311);
END_TEST

TEST 'each level of a recursion has its own variables'
VAR fb : FB_Math; END_VAR
ASSERT_EQ(fb.Factorial(20), 2432902008176640000);
END_TEST
