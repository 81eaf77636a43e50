// Reads the sensors and decides whether the house or the tank wants heat.
PROGRAM PRG_Demand
VAR_OUTPUT
    rOutdoor : REAL;
    rFlow : REAL;
    rTank : REAL;
    xSensorsOk : BOOL;
    xHeating : BOOL;
    xHotWater : BOOL;
END_VAR
VAR
    xSeason : BOOL;
END_VAR
rOutdoor := INT_TO_REAL(GVL_IO.iOutdoor) / 10.0;
rFlow := INT_TO_REAL(GVL_IO.iFlow) / 10.0;
rTank := INT_TO_REAL(GVL_IO.iTank) / 10.0;
// A broken wire reads as the top of the card's range, and a short circuit as the bottom.
xSensorsOk := MIN(rOutdoor, rFlow, rTank) > -50.0 AND MAX(rOutdoor, rFlow, rTank) < 120.0;

GVL.rFlowSetpoint := F_HeatingCurve(rOutdoor, GVL.stSettings);
xSeason := rOutdoor < GVL.stSettings.rHeatingLimit - SEL(xSeason, 1.0, 0.0);
// While the tank is charged, the flow temperature says nothing about the house.
IF NOT GVL_IO.xHotWaterValve THEN
    xHeating := rFlow < GVL.rFlowSetpoint + SEL(xHeating, -GVL.stSettings.rFlowBand, GVL.stSettings.rFlowBand);
END_IF
xHeating := xHeating AND xSeason;
xHotWater := rTank < SEL(xHotWater, GVL.stSettings.rTankOn, GVL.stSettings.rTankOff);
END_PROGRAM
