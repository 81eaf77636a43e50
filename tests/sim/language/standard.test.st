TEST 'TON, TOF and TP keep their times to the millisecond'
VAR on : TON := (PT := T#1S); off : TOF := (PT := T#1S); pulse : TP := (PT := T#1S); END_VAR
off();
ASSERT(NOT off.Q);
on(IN := TRUE); off(IN := TRUE); off(IN := FALSE); pulse(IN := TRUE); pulse(IN := FALSE);
ADVANCE(T#999MS); on(); off(); pulse(IN := TRUE);
ASSERT(NOT on.Q AND off.Q AND pulse.Q);
ASSERT_EQ(on.ET, T#999MS);
ADVANCE(T#1MS); on(); off(); pulse();
ASSERT(on.Q AND NOT off.Q AND NOT pulse.Q);
ADVANCE(T#1S); on(); off(); pulse();
ASSERT(on.ET = T#1S AND off.ET = T#1S AND pulse.ET = T#1S AND NOT pulse.Q);
on(IN := FALSE); pulse(IN := FALSE);
ASSERT(NOT on.Q AND on.ET = T#0S AND pulse.ET = T#0S);
END_TEST

TEST 'LTON counts below a millisecond, and RTC in seconds'
VAR on : LTON; clock : RTC; END_VAR
on(IN := TRUE, PT := LTIME#1MS); clock(EN := TRUE, PDT := DT#2024-12-31-23:59:59);
ADVANCE(LTIME#250US); on();
ASSERT_EQ(on.ET, LTIME#250US);
ADVANCE(T#2S); clock();
ASSERT_EQ(clock.CDT, DT#2025-01-01-00:00:01);
END_TEST

TEST 'edges last one call'
VAR up : R_TRIG; down : F_TRIG; END_VAR
up(CLK := TRUE); down(CLK := TRUE); ASSERT(up.Q AND NOT down.Q);
up(); down(CLK := FALSE); ASSERT(down.Q AND NOT up.Q);
down(); ASSERT(NOT down.Q);
END_TEST

TEST 'counters count edges and stop at zero'
VAR up : CTU; down : CTD; both : CTUD; i : INT; END_VAR
down(LOAD := TRUE, PV := 2);
FOR i := 1 TO 9 DO
    up(CU := i MOD 3 > 0, PV := 3); down(LOAD := FALSE, CD := i MOD 3 > 0); both(CU := i MOD 2 = 1, CD := i = 4 OR i = 7, PV := 3);
END_FOR
ASSERT(up.CV = 3 AND up.Q AND down.CV = 0 AND down.Q);
ASSERT(both.CV = 3 AND both.QU AND NOT both.QD);
up(RESET := TRUE);
ASSERT(up.CV = 0 AND NOT up.Q);
END_TEST

TEST 'SR prefers to set, and RS to reset'
VAR a : SR; b : RS; END_VAR
a(SET1 := TRUE, RESET := TRUE); b(SET := TRUE, RESET1 := TRUE);
ASSERT(a.Q1 AND NOT b.Q1);
END_TEST

TEST 'CONCAT stops at 255 characters'
VAR s : STRING(400) := 'abc'; i : INT; END_VAR
FOR i := 1 TO 9 DO s := CONCAT(s, s); END_FOR
ASSERT_EQ(LEN(s), 255);
END_TEST
