{attribute 'qualified_only'}
TYPE E_State :
(
    Idle := 0,
    PreRun, // the pump establishes the flow
    Heating,
    HotWater,
    RunOn, // the pump carries the remaining heat away
    Fault
);
END_TYPE
