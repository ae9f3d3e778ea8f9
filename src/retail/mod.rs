//! The rules of Legend of Legaia.
