// A house, its heating circuit and a hot-water tank, as three heat stores. It reads the outputs and writes the inputs.
PROGRAM PRG_Plant
VAR CONSTANT
    HOUSE_KJ_PER_K : LREAL := 15000.0;
    CIRCUIT_KJ_PER_K : LREAL := 800.0;
    TANK_KJ_PER_K : LREAL := 840.0;
    WALLS_KW_PER_K : LREAL := 0.2;
    RADIATORS_KW_PER_K : LREAL := 0.3;
    TANK_LOSS_KW_PER_K : LREAL := 0.002;
    COIL_KW_PER_K : LREAL := 1.5;
    BACKUP_KW : LREAL := 6.0;
END_VAR
VAR
    tonFlow : TON;
    tLast : TIME;
    lrSeconds : LREAL;
    lrSourceKw : LREAL;
    lrRadiatorsKw : LREAL;
    lrFlow : LREAL;
END_VAR
lrSeconds := MIN(TIME_TO_LREAL(TIME() - tLast) / 1000.0, 1.0);
tLast := TIME();
tonFlow(IN := GVL_IO.xPump AND NOT GVL_Plant.xPumpBroken, PT := T#3S, Q => GVL_IO.xFlowSwitch);

// The colder the air, the less the compressor gets from it.
lrSourceKw := BOOL_TO_LREAL(GVL_IO.xCompressor) * LIMIT(3.0, 7.0 + 0.15 * GVL_Plant.lrOutdoor, 10.0)
    + BOOL_TO_LREAL(GVL_IO.xBackupHeater) * BACKUP_KW;
lrRadiatorsKw := RADIATORS_KW_PER_K * (GVL_Plant.lrCircuit - GVL_Plant.lrRoom);

IF GVL_IO.xHotWaterValve THEN
    GVL_Plant.lrTank := GVL_Plant.lrTank + lrSourceKw * lrSeconds / TANK_KJ_PER_K;
    lrFlow := GVL_Plant.lrTank + lrSourceKw / COIL_KW_PER_K;
ELSE
    GVL_Plant.lrCircuit := GVL_Plant.lrCircuit + lrSourceKw * lrSeconds / CIRCUIT_KJ_PER_K;
    lrFlow := GVL_Plant.lrCircuit;
END_IF
GVL_Plant.lrCircuit := GVL_Plant.lrCircuit - lrRadiatorsKw * lrSeconds / CIRCUIT_KJ_PER_K;
GVL_Plant.lrRoom := GVL_Plant.lrRoom
    + (lrRadiatorsKw - WALLS_KW_PER_K * (GVL_Plant.lrRoom - GVL_Plant.lrOutdoor)) * lrSeconds / HOUSE_KJ_PER_K;
GVL_Plant.lrTank := MAX(10.0, GVL_Plant.lrTank
    - (GVL_Plant.lrTapKw + TANK_LOSS_KW_PER_K * (GVL_Plant.lrTank - GVL_Plant.lrRoom)) * lrSeconds / TANK_KJ_PER_K);

GVL_IO.iOutdoor := LREAL_TO_INT(10.0 * GVL_Plant.lrOutdoor);
GVL_IO.iFlow := SEL(GVL_Plant.xSensorBroken, LREAL_TO_INT(10.0 * lrFlow), 32767);
GVL_IO.iTank := LREAL_TO_INT(10.0 * GVL_Plant.lrTank);
GVL_IO.xPressureOk := NOT GVL_Plant.xPressureTripped;
END_PROGRAM
