mod egg;

pub use egg::Egg;
