TYPE ST_Mixed : STRUCT a : BYTE := 1; b : DINT := 2; c : INT := 3; d : LREAL := 4; s : STRING(4) := 'five'; END_STRUCT END_TYPE
{attribute 'pack_mode' := '1'}
TYPE ST_Packed : STRUCT a : BYTE := 1; b : DINT := -2; c : REAL := 1.5; END_STRUCT END_TYPE
TYPE ST_More EXTENDS ST_Packed : STRUCT z : BYTE := 9; END_STRUCT END_TYPE
TYPE ST_Flags : STRUCT a : BIT; b : BIT; c : BIT := TRUE; n : BYTE; END_STRUCT END_TYPE
TYPE U_Real : UNION r : REAL; dw : DWORD; ab : ARRAY[0..3] OF BYTE; END_UNION END_TYPE
TYPE E_Mode : (Off := 3, Slow, Fast) := Slow; END_TYPE
{attribute 'to_string'}
TYPE E_Named : (Red, Green); END_TYPE

FUNCTION F_Swap
VAR_IN_OUT a, b : DINT; END_VAR
VAR t : DINT; END_VAR
t := a; a := b; b := t;
END_FUNCTION

FUNCTION F_Sum : DINT
VAR_IN_OUT a : ARRAY[*] OF INT; END_VAR
VAR i : DINT; END_VAR
FOR i := LOWER_BOUND(a, 1) TO UPPER_BOUND(a, 1) DO F_Sum := F_Sum + a[i]; END_FOR
END_FUNCTION

FUNCTION_BLOCK FB_Corner
VAR_IN_OUT a : ARRAY[*, *] OF INT; END_VAR
VAR_OUTPUT n : INT; END_VAR
n := a[UPPER_BOUND(a, 1), LOWER_BOUND(a, 2)];
END_FUNCTION_BLOCK

FUNCTION F_Clear : DINT
VAR_INPUT x : ANY; END_VAR
VAR i : DINT; END_VAR
FOR i := 0 TO x.diSize - 1 DO x.pValue[i] := 0; END_FOR
F_Clear := x.diSize;
END_FUNCTION

FUNCTION F_Changed : ST_Mixed
VAR_INPUT st : ST_Mixed; by_ : DINT := 5; END_VAR
VAR_OUTPUT old : DINT; text : STRING; END_VAR
old := st.b; text := st.s;
st.b := st.b + by_;
F_Changed := st;
END_FUNCTION

FUNCTION F_Bump
VAR_INPUT r : REFERENCE TO INT; END_VAR
IF __ISVALIDREF(r) THEN r := r + 1; END_IF
END_FUNCTION

PROGRAM PRG_Io
VAR_INPUT
    xBit AT %QX2.1 : BOOL;
    wWord AT %QW2 : WORD;
END_VAR
END_PROGRAM

TEST 'SIZEOF follows natural alignment, pack_mode and BIT'
VAR a : ARRAY[1..3, 0..1] OF ST_Packed; p : POINTER TO BYTE; w : WSTRING(10); END_VAR
ASSERT_EQ(SIZEOF(ST_Mixed), 32);
ASSERT_EQ(SIZEOF(ST_Packed), 9);
ASSERT_EQ(SIZEOF(ST_Flags), 2);
ASSERT_EQ(SIZEOF(a), 54);
ASSERT_EQ(SIZEOF(p), 8);
ASSERT_EQ(SIZEOF(w), 22);
END_TEST

TEST 'a union and a byte pointer see the bytes of a REAL'
VAR u : U_Real; r : REAL := 1.0; p : POINTER TO BYTE; END_VAR
u.r := 1.0;
ASSERT_EQ(u.dw, 16#3F800000);
u.ab[3] := 16#BF;
ASSERT_EQ(u.r, -1.0);
p := ADR(r);
p[3] := 16#40;
ASSERT_EQ(r, 4.0);
p := p + 2;
ASSERT_EQ(p^, 16#80);
END_TEST

TEST 'misaligned data reads and writes exactly'
VAR a : ARRAY[0..2] OF ST_Packed; i : INT := 1; n : DINT := 7; ab : ARRAY[0..8] OF BYTE; p : POINTER TO LINT; more : ST_More; END_VAR
F_Swap(a[i].b, n);
ASSERT(n = -2 AND a[1].b = 7 AND a[2].b = -2);
ASSERT_EQ(a[i + 1].c, 1.5);
p := ADR(ab[1]); p^ := -2;
ASSERT(ab[0] = 0 AND ab[1] = 254 AND ab[8] = 255);
ASSERT(more.b = -2 AND more.z = 9);
END_TEST

TEST 'bits and parts of a word are written alone'
VAR f : ST_Flags; lw : LWORD; dw : DWORD := 16#11223344; END_VAR
f.a := TRUE; f.n := 255;
ASSERT(f.a AND NOT f.b AND f.c);
lw.63 := TRUE; lw.%B1 := 16#AB;
ASSERT_EQ(lw, 16#8000_0000_0000_AB00);
ASSERT(lw.63 AND NOT lw.62);
dw.%W1 := 16#FFEE;
ASSERT_EQ(dw, 16#FFEE3344);
ASSERT_EQ(dw.%B2, 16#EE);
END_TEST

TEST 'addresses overlap in the process image'
PRG_Io.xBit := TRUE;
ASSERT_EQ(PRG_Io.wWord, 2);
%QB3 := 1;
ASSERT_EQ(PRG_Io.wWord, 258);
END_TEST

TEST 'arrays take their initial values in storage order'
VAR
    a : ARRAY[-1..0, 1..3] OF INT := [1, 2(7), 2(), 9];
    st : ARRAY[1..3] OF ST_Mixed := [(b := 20), 2((s := 'x'))];
    modes : ARRAY[0..1] OF E_Mode;
    corner : FB_Corner;
    i : INT := -1;
END_VAR
ASSERT(a[i, 1] = 1 AND a[i, 3] = 7 AND a[0, 2] = 0 AND a[i + 1, 3] = 9);
ASSERT(st[1].b = 20 AND st[1].s = 'five' AND st[3].b = 2 AND st[3].s = 'x');
ASSERT_EQ(modes[1], E_Mode.Slow);
a[0, 1] := 44;
corner(a := a);
ASSERT_EQ(corner.n, 44);
END_TEST

TEST 'ARRAY[*] and ANY see the argument itself'
VAR a : ARRAY[5..7] OF INT := [1, 2, 3]; lr : LREAL := 2.5; END_VAR
ASSERT_EQ(F_Sum(a), 6);
ASSERT_EQ(F_Clear(lr), 8);
ASSERT_EQ(lr, 0.0);
ASSERT_EQ(F_Clear(a), 6);
ASSERT_EQ(F_Sum(a), 0);
END_TEST

TEST 'a struct goes in and out of a function by value'
VAR st, result : ST_Mixed; old : LINT; text : STRING(2); END_VAR
result := F_Changed(st := F_Changed(st, 10), old => old, text => text);
ASSERT(st.b = 2 AND result.b = 17 AND old = 12);
ASSERT_EQ(text, 'fi');
result.b := 2;
ASSERT_EQ(result, st);
END_TEST

TEST 'a reference follows its target and may be unset'
VAR a, b : INT; r : REFERENCE TO INT; bound : REFERENCE TO INT REF= b; END_VAR
F_Bump(r);
r REF= a; r := 4; F_Bump(r); F_Bump(a);
bound := 3;
ASSERT(a = 6 AND b = 3);
r REF= 0;
ASSERT(NOT __ISVALIDREF(r));
END_TEST

TEST '__NEW initialises, and __DELETE frees'
VAR p : POINTER TO ST_Mixed; pn : POINTER TO DINT; i : DINT; END_VAR
FOR i := 1 TO 100 DO
    pn := __NEW(DINT, 100000);
    ASSERT(pn <> 0 AND_THEN pn[99999] = 0);
    pn[99999] := i;
    __DELETE(pn);
END_FOR
ASSERT(pn = 0);
p := __NEW(ST_Mixed);
ASSERT_EQ(p^.s, 'five');
END_TEST

TEST 'values become text and back'
VAR
    r : REAL := 0.1; lr : LREAL := 100; e : E_Named := E_Named.Green; m : E_Mode;
    moment : DT := DT#2024-02-09-07:05:03; w : WSTRING := "Grüße €"; s : STRING := '16#FF';
END_VAR
ASSERT_EQ(REAL_TO_STRING(r), '0.1');
ASSERT_EQ(LREAL_TO_STRING(lr), '100.0');
ASSERT_EQ(TO_STRING(e), 'Green');
ASSERT_EQ(TO_STRING(m), '4');
ASSERT_EQ(DT_TO_STRING(moment), 'DT#2024-02-09-07:05:03');
ASSERT_EQ(STRING_TO_DT(DT_TO_STRING(moment)), moment);
ASSERT_EQ(DT_TO_TOD(moment), TOD#07:05:03);
ASSERT_EQ(DT_TO_DATE(moment), D#2024-02-09);
ASSERT_EQ(STRING_TO_INT(s), 255);
ASSERT_EQ(WSTRING_TO_STRING(w), 'Grüße €');
ASSERT_EQ(WCONCAT(WMID(w, 2, 3), "!"), "üß!");
END_TEST
