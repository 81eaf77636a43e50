// Conveyor segment that holds one part, accumulates without pressure and detects a jam.
// Chain segments: xUpstreamOffers is the previous one's xOffers, and xDownstreamAccepts the next one's xAccepts.
FUNCTION_BLOCK FB_Conveyor
VAR_INPUT
    xEnable : BOOL; // after a fault or an open interlock, the segment needs a new rising edge
    xInterlockOk : BOOL := TRUE;
    xSensor : BOOL; // TRUE with a part at the discharge end
    xUpstreamOffers : BOOL;
    xDownstreamAccepts : BOOL;
    xFeedback : BOOL;
    xOverloadOk : BOOL := TRUE;
    xReset : BOOL; // on a rising edge
    tTransfer : TIME := T#10S; // the longest that a part may take to arrive or to leave
    tRunOn : TIME := T#500MS; // carries the tail of a part from the sensor off the belt
END_VAR
VAR_OUTPUT
    xContactor : BOOL;
    xAccepts : BOOL;
    xOffers : BOOL;
    xJam : BOOL;
    xFault : BOOL; // a jam or a motor fault
    eMotorFault : E_MotorFault;
END_VAR
VAR
    fbSensor : FB_Debounce;
    fbMotor : FB_Motor;
    trigEnable : R_TRIG;
    trigReset : R_TRIG;
    tonReceive : TON;
    tonSend : TON;
    tonRunOn : TON;
    xActive : BOOL;
    xReceiving : BOOL;
    xSending : BOOL;
END_VAR
trigEnable(CLK := xEnable);
trigReset(CLK := xReset);
fbSensor(xIn := xSensor);
IF trigReset.Q AND xFault THEN
    xJam := FALSE;
    xReceiving := FALSE;
    xSending := FALSE;
END_IF
xJam := xJam OR tonReceive.Q OR tonSend.Q;
xActive := (xActive OR trigEnable.Q) AND xEnable AND xInterlockOk AND NOT xJam AND NOT fbMotor.xFault;

// A transfer that a stop interrupts goes on after the next start.
tonRunOn(IN := xSending AND xActive AND NOT fbSensor.xOut, PT := tRunOn);
xSending := (xSending OR (xOffers AND xDownstreamAccepts)) AND NOT tonRunOn.Q;
xReceiving := (xReceiving OR (xAccepts AND xUpstreamOffers)) AND NOT fbSensor.xOut;
xOffers := xActive AND fbSensor.xOut;
xAccepts := xActive AND (xReceiving OR NOT (xSensor OR fbSensor.xOut OR xSending));

fbMotor(
    xRun := xActive AND (xReceiving OR (xSending AND (xDownstreamAccepts OR NOT fbSensor.xOut))),
    xInterlockOk := xInterlockOk,
    xFeedback := xFeedback,
    xOverloadOk := xOverloadOk,
    xReset := xReset,
    xContactor => xContactor,
    eFault => eMotorFault);
tonReceive(IN := xContactor AND xReceiving, PT := tTransfer);
tonSend(IN := xContactor AND xSending, PT := tTransfer);
xFault := xJam OR fbMotor.xFault;
END_FUNCTION_BLOCK
