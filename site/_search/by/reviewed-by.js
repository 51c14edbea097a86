pullbook.receive([["brandon-b-miller",[3]],["jakirkham",[0]],["keenan-simpson",[0]],["leofang",[2]]])
