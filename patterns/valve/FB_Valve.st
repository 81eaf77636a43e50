// Spring-return valve with two limit switches and a travel timeout. A fault closes it.
// After a fault or an open interlock it needs a new rising edge of xOpen.
FUNCTION_BLOCK FB_Valve
VAR_INPUT
    xOpen : BOOL;
    xInterlockOk : BOOL := TRUE;
    xOpenSwitch : BOOL;
    xClosedSwitch : BOOL;
    xReset : BOOL; // on a rising edge
    tTravel : TIME := T#5S;
    tSwitch : TIME := T#200MS; // how long a limit switch may chatter
END_VAR
VAR_OUTPUT
    xSolenoid : BOOL;
    xIsOpen : BOOL;
    xIsClosed : BOOL;
    xMoving : BOOL;
    xFault : BOOL;
    eFault : E_ValveFault; // the first cause
END_VAR
VAR
    trigOpen : R_TRIG;
    trigReset : R_TRIG;
    tonTravel : TON;
    tonLost : TON;
    tonBoth : TON;
    xWanted : BOOL;
    xInPosition : BOOL;
    xArrived : BOOL;
END_VAR
trigOpen(CLK := xOpen);
trigReset(CLK := xReset);
IF trigReset.Q AND xFault THEN
    eFault := E_ValveFault.NoFault;
    xArrived := FALSE;
END_IF

xIsOpen := xOpenSwitch AND NOT xClosedSwitch;
xIsClosed := xClosedSwitch AND NOT xOpenSwitch;
tonBoth(IN := xOpenSwitch AND xClosedSwitch, PT := tSwitch);
xInPosition := SEL(xSolenoid, xIsClosed, xIsOpen);
xArrived := xArrived OR xInPosition;
tonTravel(IN := NOT xArrived AND NOT xFault, PT := tTravel);
tonLost(IN := xArrived AND NOT xInPosition, PT := tSwitch);
IF eFault = E_ValveFault.NoFault THEN
    IF tonBoth.Q THEN
        eFault := E_ValveFault.BothSwitches;
    ELSIF tonLost.Q THEN
        eFault := E_ValveFault.PositionLost;
    ELSIF tonTravel.Q AND xSolenoid THEN
        eFault := E_ValveFault.NotOpened;
    ELSIF tonTravel.Q THEN
        eFault := E_ValveFault.NotClosed;
    END_IF
END_IF
xFault := eFault <> E_ValveFault.NoFault;

xWanted := (xSolenoid OR trigOpen.Q) AND xOpen AND xInterlockOk AND NOT xFault;
IF xWanted <> xSolenoid THEN
    // Each new direction gets the whole travel time.
    xSolenoid := xWanted;
    xArrived := FALSE;
    tonTravel(IN := FALSE);
END_IF
xMoving := NOT xArrived AND NOT xFault;
END_FUNCTION_BLOCK
