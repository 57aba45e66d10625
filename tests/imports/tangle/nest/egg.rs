pub struct Egg;

fn hatch() {
    drop(vec![crate::Hen(Egg)]);
}
