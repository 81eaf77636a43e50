// The state machine, and the outputs that follow from it.
PROGRAM PRG_HeatPump
VAR
    fbGuard : FB_CompressorGuard;
    tonNoFlow : TON;
    tonPreRun : TON;
    tonRunOn : TON;
    tonTooCold : TON;
    xLocked : BOOL; // the compressor is out of service
    xTooHot : BOOL;
    xWanted : BOOL;
    xProducing : BOOL;
    xBoost : BOOL;
END_VAR
fbGuard(
    xRunning := GVL_IO.xCompressor,
    tMinRun := GVL.stSettings.tMinRun,
    tMinRest := GVL.stSettings.tMinRest,
    tStartToStart := GVL.stSettings.tStartToStart);
IF fbGuard.xStarted THEN
    GVL.udiStarts := GVL.udiStarts + 1;
END_IF

IF GVL.xReset THEN
    GVL.eFault := E_Fault.NoFault;
    GVL.xReset := FALSE;
END_IF
tonNoFlow(IN := GVL_IO.xPump AND NOT GVL_IO.xFlowSwitch, PT := GVL.stSettings.tFlowTimeout);
IF NOT PRG_Demand.xSensorsOk THEN
    GVL.eFault := E_Fault.Sensor;
ELSIF tonNoFlow.Q THEN
    GVL.eFault := E_Fault.NoFlow;
ELSIF NOT GVL_IO.xPressureOk AND GVL.eFault = E_Fault.NoFault THEN
    GVL.eFault := E_Fault.Pressure;
END_IF
xLocked := GVL.eFault = E_Fault.Pressure;

xTooHot := PRG_Demand.rFlow >= GVL.stSettings.rFlowCutOut;
xWanted := GVL.xEnable AND NOT xTooHot AND (PRG_Demand.xHeating OR PRG_Demand.xHotWater);
tonPreRun(IN := GVL.eState = E_State.PreRun AND GVL_IO.xFlowSwitch, PT := GVL.stSettings.tPreRun);
tonRunOn(IN := GVL.eState = E_State.RunOn, PT := GVL.stSettings.tRunOn);

CASE GVL.eState OF
    E_State.Idle:
        IF GVL.eFault <> E_Fault.NoFault AND NOT xLocked THEN
            GVL.eState := E_State.Fault;
        ELSIF xWanted AND (fbGuard.xMayStart OR xLocked) THEN
            GVL.eState := E_State.PreRun;
        END_IF
    E_State.PreRun:
        IF NOT xWanted OR (GVL.eFault <> E_Fault.NoFault AND NOT xLocked) THEN
            GVL.eState := E_State.Idle;
        ELSIF tonPreRun.Q THEN
            GVL.eState := SEL(PRG_Demand.xHotWater, E_State.Heating, E_State.HotWater);
        END_IF
    E_State.Heating, E_State.HotWater:
        IF xTooHot OR NOT GVL.xEnable OR NOT GVL_IO.xFlowSwitch OR NOT PRG_Demand.xSensorsOk
            OR (NOT xWanted AND fbGuard.xMayStop) THEN
            GVL.eState := E_State.RunOn;
        ELSIF PRG_Demand.xHotWater THEN
            GVL.eState := E_State.HotWater;
        ELSIF PRG_Demand.xHeating THEN
            GVL.eState := E_State.Heating;
        END_IF
    E_State.RunOn:
        IF tonRunOn.Q OR GVL.eFault = E_Fault.NoFlow THEN
            GVL.eState := E_State.Idle;
        END_IF
    E_State.Fault:
        IF GVL.eFault = E_Fault.NoFault OR xLocked THEN
            GVL.eState := E_State.Idle;
        END_IF
END_CASE
xProducing := GVL.eState = E_State.Heating OR GVL.eState = E_State.HotWater;

// The backup heater helps when the compressor alone stays behind in deep frost, until the setpoint is reached.
tonTooCold(
    IN := GVL.eState = E_State.Heating AND PRG_Demand.rOutdoor < GVL.stSettings.rBivalence
        AND PRG_Demand.rFlow < GVL.rFlowSetpoint - GVL.stSettings.rFlowBand,
    PT := GVL.stSettings.tBackupDelay);
xBoost := (xBoost OR tonTooCold.Q) AND GVL.eState = E_State.Heating AND PRG_Demand.rFlow < GVL.rFlowSetpoint;

GVL_IO.xPump := xProducing OR GVL.eState = E_State.PreRun OR GVL.eState = E_State.RunOn;
GVL_IO.xCompressor := xProducing AND NOT xLocked AND (GVL_IO.xCompressor OR fbGuard.xMayStart);
GVL_IO.xBackupHeater := xProducing AND (xLocked OR xBoost);
// During the run-on the valve stays, so that the remaining heat goes where the rest went.
GVL_IO.xHotWaterValve := GVL.eState = E_State.HotWater OR (GVL_IO.xHotWaterValve AND GVL.eState = E_State.RunOn);
GVL_IO.xFaultLamp := GVL.eFault <> E_Fault.NoFault;
END_PROGRAM
