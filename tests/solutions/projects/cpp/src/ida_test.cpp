#include "ida.hpp"

int main() { return IdaStar("123456780").solve("123456708") != 1; }
