// The simulated house. Tests set its weather and its defects.
{attribute 'qualified_only'}
VAR_GLOBAL
    lrOutdoor : LREAL := 2.0;
    lrRoom : LREAL := 20.0;
    lrCircuit : LREAL := 24.0; // the heating water
    lrTank : LREAL := 50.0;
    lrTapKw : LREAL; // hot water being drawn
    xPumpBroken : BOOL;
    xPressureTripped : BOOL;
    xSensorBroken : BOOL; // that of the flow temperature
END_VAR
