{attribute 'qualified_only'}
TYPE E_MotorFault :
(
    NoFault := 0,
    Overload, // the motor protection has tripped
    NoFeedback, // switched on, but the feedback did not come
    FeedbackLost, // the feedback went while running
    FeedbackStuck // switched off, but the feedback stays: a welded contactor
);
END_TYPE
