TEST 'the level rests at its setpoint from the start'
ADVANCE(T#5S);
ASSERT_NEAR(GVL.rLevel, 40.0, 0.01);
END_TEST

TEST 'the level follows a new setpoint'
GVL.rSetpoint := 55.0;
ADVANCE(T#40S);
ASSERT_NEAR(GVL.rLevel, 55.0, 0.1);
END_TEST

TEST 'a nearly full tank stops the belt'
GVL_IO.xGuardClosed := TRUE;
GVL.rSetpoint := 95.0;
ADVANCE(T#40S);
ASSERT(GVL.xLevelHigh);
ASSERT_EQ(GVL_IO.xConveyorMotor, FALSE);
END_TEST

TEST 'the controller does not wind up at its limit'
VAR
    fbPid : FB_PID := (stGains := (rKp := 5.0, rTn := 1.0));
    i : INT;
END_VAR
FOR i := 1 TO 1000 DO
    fbPid(rSetpoint := 80.0, rActual := 0.0);
END_FOR
ASSERT_NEAR(fbPid.rOutput, 100.0, 0.001);
fbPid(rSetpoint := 0.0, rActual := 0.0);
ASSERT_NEAR(fbPid.rOutput, 0.0, 0.001);
END_TEST
