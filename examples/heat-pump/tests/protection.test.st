TEST 'the compressor keeps its least run time, and starts at most every 20 minutes'
ADVANCE(T#30S);
GVL_Plant.lrCircuit := 40.0;
ADVANCE(T#9M);
ASSERT(GVL_IO.xCompressor AND NOT PRG_Demand.xHeating);
ADVANCE(T#1M);
ASSERT(NOT GVL_IO.xCompressor);
GVL_Plant.lrCircuit := 24.0;
ADVANCE(T#9M30S);
ASSERT(PRG_Demand.xHeating AND NOT GVL_IO.xCompressor);
ADVANCE(T#1M);
ASSERT(GVL_IO.xCompressor);
END_TEST

TEST 'the compressor rests after a long run too'
ADVANCE(T#21M);
GVL.xEnable := FALSE; ADVANCE(T#1S); GVL.xEnable := TRUE;
GVL_Plant.lrCircuit := 24.0;
ADVANCE(T#5M);
ASSERT(NOT GVL_IO.xCompressor);
ADVANCE(T#30S);
ASSERT(GVL_IO.xCompressor);
END_TEST

TEST 'too hot a flow overrides the least run time'
ADVANCE(T#30S);
GVL_Plant.lrCircuit := 63.0;
ADVANCE(T#100MS);
ASSERT(GVL_IO.xPump AND NOT GVL_IO.xCompressor);
END_TEST

TEST 'without flow the compressor stops at once, and the fault needs a reset'
ADVANCE(T#30S);
GVL_Plant.xPumpBroken := TRUE;
ADVANCE(T#100MS);
ASSERT(NOT GVL_IO.xCompressor);
ADVANCE(T#11S);
ASSERT_EQ(GVL.eFault, E_Fault.NoFlow);
GVL_Plant.xPumpBroken := FALSE;
ADVANCE(T#21M);
ASSERT(GVL_IO.xFaultLamp AND NOT GVL_IO.xPump);
GVL.xReset := TRUE;
ADVANCE(T#30S);
ASSERT(GVL_IO.xCompressor AND NOT GVL_IO.xFaultLamp);
END_TEST

TEST 'after a pressure trip the backup heater takes over, and a reset does not skip the rest'
ADVANCE(T#30S);
GVL_Plant.xPressureTripped := TRUE;
ADVANCE(T#100MS);
GVL_Plant.xPressureTripped := FALSE;
ADVANCE(T#1M);
ASSERT(GVL_IO.xBackupHeater AND GVL_IO.xFaultLamp AND NOT GVL_IO.xCompressor);
GVL.xReset := TRUE;
ADVANCE(T#1M);
ASSERT(NOT GVL_IO.xCompressor AND NOT GVL_IO.xFaultLamp);
END_TEST

TEST 'a broken sensor starts nothing'
ADVANCE(T#5S);
GVL_Plant.xSensorBroken := TRUE;
ADVANCE(T#1M);
ASSERT_EQ(GVL.eState, E_State.Fault);
ASSERT_EQ(GVL.eFault, E_Fault.Sensor);
ASSERT_EQ(GVL.udiStarts, 0);
END_TEST
