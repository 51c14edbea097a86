pullbook.receive(["9dc3a20c","x=JMB `;Qs	F2|:j4j[;iACf>Qz,4E6(6iVGcf%iQ$p=(-8HzY5aG:Jut/y>^_=/Q]Tu<k(/RVR$-ApHrg#2F~g0Zx$G?/QB/c}1/j¢"])
