struct Settings {
    float gain;
    int first;
};
