"""An encoder that was trained to tell whether one text entails another, run in this process."""
