{attribute 'qualified_only'}
{attribute 'strict'}
TYPE E_ConveyorState :
(
    Stopped, // switched off
    Interlocked, // switched on, but not permitted to run
    Warning, // the horn sounds
    Running
);
END_TYPE
