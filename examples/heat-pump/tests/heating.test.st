TEST 'the heating curve rises with the cold, between its limits'
ASSERT_NEAR(F_HeatingCurve(20.0, GVL.stSettings), 25.0, 0.01);
ASSERT_NEAR(F_HeatingCurve(0.0, GVL.stSettings), 35.07, 0.01);
ASSERT_NEAR(F_HeatingCurve(-30.0, GVL.stSettings), 50.0, 0.01);
END_TEST

TEST 'the pump runs before and after the compressor'
ADVANCE(T#22S);
ASSERT(GVL_IO.xPump AND NOT GVL_IO.xCompressor);
ADVANCE(T#2S);
ASSERT(GVL_IO.xCompressor);
GVL.xEnable := FALSE;
ADVANCE(T#119S);
ASSERT(GVL_IO.xPump AND NOT GVL_IO.xCompressor);
ADVANCE(T#2S);
ASSERT(NOT GVL_IO.xPump);
END_TEST

TEST 'the house gets warm without the backup heater'
VAR i : INT; END_VAR
FOR i := 1 TO 120 DO
    ADVANCE(T#1M);
    ASSERT(NOT GVL_IO.xBackupHeater);
END_FOR
ASSERT_NEAR(GVL_Plant.lrCircuit, GVL.rFlowSetpoint, 3.5);
ASSERT(GVL_Plant.lrRoom > 20.0);
END_TEST

TEST 'in summer nothing runs'
GVL_Plant.lrOutdoor := 22.0;
GVL_Plant.lrCircuit := 20.0;
ADVANCE(T#1M);
ASSERT_EQ(GVL.eState, E_State.Idle);
END_TEST

TEST 'hot water comes first, and heating goes on without a new start'
ADVANCE(T#1M);
ASSERT_EQ(GVL.eState, E_State.Heating);
GVL_Plant.lrTank := 43.0;
ADVANCE(T#1S);
ASSERT(GVL_IO.xHotWaterValve AND GVL_IO.xCompressor);
ADVANCE(T#20M);
ASSERT_NEAR(GVL_Plant.lrTank, 52.0, 0.2);
ASSERT_EQ(GVL.eState, E_State.Heating);
ASSERT_EQ(GVL.udiStarts, 1);
END_TEST

TEST 'in deep frost the backup heater helps, after its delay and only up to the setpoint'
GVL_Plant.lrOutdoor := -15.0;
ADVANCE(T#30M);
ASSERT(NOT GVL_IO.xBackupHeater);
ADVANCE(T#1M);
ASSERT(GVL_IO.xBackupHeater AND GVL_IO.xCompressor);
WHILE GVL_IO.xBackupHeater AND TIME() < T#2H DO
    ADVANCE(T#10S);
END_WHILE
ASSERT_NEAR(GVL_Plant.lrCircuit, GVL.rFlowSetpoint, 0.2);
END_TEST
