// Direct-on-line motor with feedback monitoring, interlocks and a latched fault.
// After a fault or an open interlock it needs a new rising edge of xRun, so it never restarts by itself.
FUNCTION_BLOCK FB_Motor
VAR_INPUT
    xRun : BOOL;
    xInterlockOk : BOOL := TRUE; // needed to start and to keep running
    xPermissive : BOOL := TRUE; // needed only to start; the request waits for it
    xFeedback : BOOL; // the contactor's auxiliary contact
    xOverloadOk : BOOL := TRUE; // the motor protection's contact, closed when healthy
    xReset : BOOL; // a rising edge clears a fault whose cause has gone
    tFeedback : TIME := T#2S; // how long the feedback may lag
    tRestart : TIME; // the least pause between two runs
END_VAR
VAR_OUTPUT
    xContactor : BOOL;
    xRunning : BOOL; // switched on and confirmed
    xReady : BOOL; // a new request would start it now
    xFault : BOOL;
    eFault : E_MotorFault; // the first cause
END_VAR
VAR
    trigRun : R_TRIG;
    trigReset : R_TRIG;
    tonOn : TON;
    tonOff : TON;
    tofPause : TOF;
    xRequested : BOOL;
END_VAR
trigRun(CLK := xRun);
trigReset(CLK := xReset);
IF trigReset.Q AND xOverloadOk AND NOT xFeedback THEN
    eFault := E_MotorFault.NoFault;
END_IF

tonOn(IN := xContactor AND NOT xFeedback, PT := tFeedback);
tonOff(IN := xFeedback AND NOT xContactor, PT := tFeedback);
IF eFault = E_MotorFault.NoFault THEN
    IF NOT xOverloadOk THEN
        eFault := E_MotorFault.Overload;
    ELSIF xRunning AND NOT xFeedback THEN
        eFault := E_MotorFault.FeedbackLost;
    ELSIF tonOn.Q THEN
        eFault := E_MotorFault.NoFeedback;
    ELSIF tonOff.Q THEN
        eFault := E_MotorFault.FeedbackStuck;
    END_IF
END_IF
xFault := eFault <> E_MotorFault.NoFault;

xRequested := (xRequested OR trigRun.Q) AND xRun AND xInterlockOk AND NOT xFault;
xContactor := xRequested AND (xContactor OR (xPermissive AND NOT tofPause.Q));
tofPause(IN := xContactor, PT := tRestart);
xReady := xInterlockOk AND xPermissive AND NOT xFault AND NOT tofPause.Q;
xRunning := xContactor AND xFeedback;
END_FUNCTION_BLOCK
