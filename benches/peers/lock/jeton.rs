//! Jeton's client for `benches/lock.py`. A place is a member's file.

#[cfg(unix)]
mod load;

#[cfg(unix)]
impl load::Client for jeton::LockClient {
    async fn connect(place: &str) -> Self {
        Self::connect(place).await.unwrap()
    }

    async fn cycle(&mut self, inside: impl FnOnce()) {
        let _guard = self.lock("bench").await.unwrap();
        inside();
    }
}

fn main() {
    #[cfg(unix)]
    load::run::<jeton::LockClient>();
}
