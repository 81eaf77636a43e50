// Starts a motor after a warning, and stops it at once.
FUNCTION_BLOCK FB_Motor
VAR_INPUT
    xOn : BOOL;
    xPermit : BOOL;
    tWarning : TIME := T#1S;
END_VAR
VAR_OUTPUT
    xRun : BOOL;
    xWarn : BOOL;
END_VAR
VAR
    tDelay : TON;
END_VAR

tDelay(IN := xOn AND xPermit, PT := tWarning);
xRun := xOn AND xPermit AND tDelay.Q;
xWarn := xOn AND xPermit AND NOT tDelay.Q;

METHOD State : E_ConveyorState

IF xRun THEN
    State := E_ConveyorState.Running;
ELSIF xWarn THEN
    State := E_ConveyorState.Warning;
ELSIF xOn THEN
    State := E_ConveyorState.Interlocked;
ELSE
    State := E_ConveyorState.Stopped;
END_IF
END_METHOD
END_FUNCTION_BLOCK
