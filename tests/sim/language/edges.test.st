VAR_GLOBAL CONSTANT
    cWanted : INT := 4;
    cRounded : DINT := REAL_TO_DINT(2.5);
    cPower : DINT := LREAL_TO_DINT(EXPT(2, cWanted));
END_VAR

FUNCTION_BLOCK FB_Numbered
VAR nId : INT; END_VAR
METHOD FB_Init : BOOL
VAR_INPUT bInitRetains, bInCopyCode : BOOL; nGiven : INT; END_VAR
nId := nGiven;
END_METHOD
END_FUNCTION_BLOCK

TEST 'a large UDINT stays unsigned beside arithmetic on small operands'
VAR ud : UDINT := 4000000000; ui : UINT := 2; b : BYTE := 255; dw : DWORD := 16#FF000000; lw : LWORD; END_VAR
ASSERT(ud > ui + 1);
ASSERT(ud / (ui + 3) = 800000000);
ASSERT(MAX(ud, ui * 2) > 5);
lw := dw OR SHL(b, 8);
ASSERT_EQ(lw, LWORD#16#FF00FF00);
END_TEST

TEST 'SIZEOF does not make a negative number unsigned'
VAR n : INT := -1; END_VAR
ASSERT(n < SIZEOF(n));
ASSERT(SIZEOF(n) - 3 < 0);
END_TEST

TEST 'constants give what variables give'
VAR ud : UDINT := 4000000000; d : DINT := -1; r : REAL := -2.5; END_VAR
ASSERT_EQ(MAX(UDINT#4000000000, DINT#-1), MAX(ud, d));
ASSERT_EQ(MIN(UDINT#4000000000, DINT#-1), MIN(ud, d));
ASSERT_EQ(LIMIT(5, DINT#-1, 2), LIMIT(5, d, 2));
ASSERT_EQ(MUX(DINT#-1, 1, 2), MUX(d, 1, 2));
ASSERT_EQ(REAL_TO_INT(-2.5), REAL_TO_INT(r));
ASSERT_EQ(REAL_TO_WORD(-2.5), REAL_TO_WORD(r));
ASSERT_EQ(TRUNC(-2.5), TRUNC(r));
ASSERT_EQ(SIN(REAL#-2.5), SIN(r));
END_TEST

TEST 'the bounds of an array may be computed with functions'
VAR
    a : ARRAY[1..cRounded] OF BYTE;
    b : ARRAY[1..cPower] OF BYTE;
    c : ARRAY[TRUNC(1.9)..LIMIT(1, cWanted, 3)] OF BYTE;
    d : ARRAY[SEL(TRUE, 1, 2)..ABS(-cWanted)] OF BYTE;
END_VAR
ASSERT_EQ(SIZEOF(a), 3);
ASSERT_EQ(SIZEOF(b), 16);
ASSERT_EQ(SIZEOF(c), 3);
ASSERT_EQ(SIZEOF(d), 3);
END_TEST

TEST 'durations divide as counts of their unit'
VAR tLong : TIME := T#10S; tShort : TIME := T#3S; n : INT; END_VAR
n := tLong / tShort;
ASSERT_EQ(n, 3);
ASSERT_EQ(TIME_TO_DINT(tLong / tShort), 3);
ASSERT_EQ(tLong MOD tShort, T#1S);
ASSERT_EQ(LTIME#10S MOD tShort, LTIME#1S);
END_TEST

TEST '__NEW passes arguments to FB_Init'
VAR p : POINTER TO FB_Numbered; n : INT := 8; END_VAR
p := __NEW(FB_Numbered(nGiven := n + 1));
ASSERT_EQ(p^.nId, 9);
END_TEST

TEST 'a jump enters an IF, a CASE and a loop without their tests'
VAR i, nPath, nZero : INT; END_VAR
JMP inElse;
IF 1 / nZero > 0 THEN nPath := 9; ELSE nPath := 9; inElse: nPath := nPath * 10 + 1; END_IF
JMP inCase;
CASE nZero OF
    0: nPath := 9;
    1: nPath := 9; IF FALSE THEN inCase: nPath := nPath * 10 + 2; END_IF
ELSE nPath := 9;
END_CASE
i := 2;
JMP inFor;
FOR i := 0 TO 3 DO nPath := nPath * 10; inFor: nPath := nPath + 1; END_FOR
JMP inWhile;
WHILE FALSE DO inWhile: nPath := nPath * 10 + 4; END_WHILE
ASSERT_EQ(nPath, 1314);
END_TEST

TEST 'a comparison sees a shift or a sum of small integers uncut, as on a 32-bit or 64-bit controller'
VAR year : INT := 2024; cut : INT; w : WORD := 65535; END_VAR
ASSERT(SHL(year, 14) <> 0);
ASSERT(w + 1 <> 0);
cut := SHL(year, 14);
ASSERT_EQ(cut, 0);
ASSERT_EQ(TO_INT(SHL(year, 14)), 0);
END_TEST
