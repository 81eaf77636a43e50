{attribute 'qualified_only'}
VAR_GLOBAL
    // Inputs. Temperatures are in 0.1 degrees Celsius, as a resistance thermometer card gives them.
    iOutdoor : INT;
    iFlow : INT;
    iTank : INT;
    xFlowSwitch : BOOL; // water is moving
    xPressureOk : BOOL; // the refrigerant's pressure switches, closed when healthy

    // Outputs
    xCompressor : BOOL;
    xPump : BOOL;
    xHotWaterValve : BOOL; // TRUE sends the water to the tank, FALSE to the house
    xBackupHeater : BOOL;
    xFaultLamp : BOOL;
END_VAR
