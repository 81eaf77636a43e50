FUNCTION F_Touch : BOOL
VAR_IN_OUT n : INT; END_VAR
n := n + 1; F_Touch := TRUE;
END_FUNCTION

FUNCTION F_Peek : INT
VAR_IN_OUT CONSTANT n : INT; END_VAR
F_Peek := n;
END_FUNCTION

FUNCTION_BLOCK FB_Echo
VAR_INPUT a, b : INT; END_VAR
VAR_OUTPUT n : INT; END_VAR
VAR p : POINTER TO INT; END_VAR
p := ADR(a);
n := p^ + b;
END_FUNCTION_BLOCK

PROGRAM PRG_Loops
VAR i, j, nPasses, nSum : INT; p : POINTER TO INT; END_VAR
VAR_TEMP nFresh : INT := 5; END_VAR
nFresh := nFresh + 1;
nPasses := nFresh - 6;
p := ADR(i);
FOR i := 1 TO 10 DO p^ := p^ + 1; nPasses := nPasses + 1; END_FOR
FOR j := 1 TO 3 DO nSum := nSum + F_Peek(j); END_FOR
FOR j := 1 TO 10 DO IF j = 4 THEN RETURN; END_IF END_FOR
END_PROGRAM

TEST 'AND evaluates both sides, and AND_THEN does not'
VAR n : INT; no : BOOL; END_VAR
IF no AND F_Touch(n) THEN n := 100; END_IF
IF no AND_THEN F_Touch(n) THEN n := 100; END_IF
IF NOT no OR_ELSE F_Touch(n) THEN n := n + 10; END_IF
ASSERT_EQ(n, 11);
END_TEST

TEST 'EXIT and CONTINUE inside a CASE mean the loop'
VAR i, sum, step : INT; END_VAR
step := -1;
FOR i := 9 TO 0 BY step DO
    CASE i OF
        8, 7: CONTINUE;
        4: EXIT;
    END_CASE
    sum := sum + i;
END_FOR
ASSERT_EQ(sum, 20);
REPEAT i := i + 1; IF i < 9 THEN CONTINUE; END_IF sum := sum + 1; UNTIL i >= 6 END_REPEAT
ASSERT(i = 6 AND sum = 20);
END_TEST

TEST 'a loop counter is one variable, however it is reached'
PRG_Loops(); PRG_Loops();
ASSERT_EQ(PRG_Loops.nPasses, 5);
ASSERT_EQ(PRG_Loops.j, 4);
ASSERT_EQ(PRG_Loops.nSum, 12);
END_TEST

TEST 'the inputs of a block are stored one by one'
VAR fb : FB_Echo; END_VAR
fb(a := 2, b := fb.a * 10);
ASSERT_EQ(fb.n, 22);
END_TEST

TEST 'JMP goes back and forth'
VAR n : INT; END_VAR
again: n := n + 1;
IF n < 3 THEN JMP again; END_IF
JMP done;
n := 100;
done: ASSERT_EQ(n, 3);
END_TEST

TEST '__CATCH catches a division by zero'
VAR n, zero : INT; log : STRING; END_VAR
__TRY
    n := 1 / zero; log := 'missed ';
__CATCH
    log := CONCAT(log, 'caught ');
__FINALLY
    log := CONCAT(log, 'done');
__ENDTRY
ASSERT_EQ(log, 'caught done');
WHILE TRUE DO
    __TRY EXIT; __FINALLY n := 5; __ENDTRY
END_WHILE
ASSERT_EQ(n, 5);
END_TEST
