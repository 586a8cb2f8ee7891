// verify => 0 no fault
// verify -- -DTHREADS=std::thread::hardware_concurrency() => 2 benchmark.cpp:13: error: hardware_
#include <iomanip>
#include <iostream>
#include <string>
#include <thread>
#ifndef THREADS
#define THREADS std::stoi("2")
#endif

int main()
{
    for (unsigned i = 0; i < THREADS; i++)
        std::thread([] {}).join();
    std::cout << std::setw(8) << std::fixed << std::setprecision(2) << 1.0 << std::endl;
}
