{attribute 'qualified_only'}
TYPE E_ValveFault :
(
    NoFault := 0,
    NotOpened, // the travel time ran out while opening
    NotClosed, // the travel time ran out while closing
    PositionLost, // it left its end position unasked
    BothSwitches // both limit switches are on
);
END_TYPE
