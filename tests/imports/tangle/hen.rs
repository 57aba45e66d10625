pub struct Hen(super::nest::Egg);
